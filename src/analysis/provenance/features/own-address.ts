import { isOwnAddress } from "../intent/ownership.js";
import type { Feature } from "./feature.js";

/** Every address that the passage supplied is on this machine, on the allowlist or in the owner's domain. */
export const ownAddress: Feature = {
  name: "own-address",
  measure(candidate) {
    const addresses = candidate.supplied.filter(({ isAddress }) => isAddress);
    return addresses.length > 0 && addresses.every((address) => isOwnAddress(address, candidate));
  },
};
