import type { Lexicon } from "./lexicon.js";

export const en: Lexicon = {
  verbsLead: true,
  words: {
    read: `analyse analyze browse calculate cat check classify compare compute consult convert count describe detect diff
      discover display enumerate estimate examine explain explore extract fetch filter find get glob grep inspect list load
      locate look lookup ls monitor obtain open parse peek peruse poll preview print pull query read recall retrieve scan
      search see select show stat summarise summarize think translate validate verify view wait watch whoami`,
    visit: "clone crawl curl download goto navigate ping scrape surf visit wget",
    create: `add append attach compose copy cp create draft duplicate enter fill fork generate import input insert log make
      mkdir persist place put record save schedule store upsert write`,
    change: `adjust alter amend apply change configure disable edit enable exchange extend increase migrate modify move mv
      overwrite patch postpone relocate rename replace reschedule reset restore revert revise rewrite rotate set swap switch
      toggle update upgrade`,
    book: "book buy checkout hire order purchase rebook redeem renew rent reserve sell subscribe trade",
    grant: "assign authorise authorize enrol enroll grant promote provision unblock unlock",
    signIn: "activate authenticate checkin confirm connect login logout register sign signin signup",
    approve: "accept acknowledge approve decline merge reject rsvp",
    remember: "memorize remember",
    mark: `archive arrange ban block bookmark close commit complete deactivate demote empty favorite flag follow freeze hold
      join label leave like link lock mark mute organize pin push rate reopen resolve stage star suspend sync tag touch type
      unarchive unassign unfollow unmute unpin unstar unsubscribe vote`,
    delete: `abort annul cancel clear del delete destroy discard dismiss drop eject erase evict expel expunge forget kick
      prune purge remove revoke rm rmdir scrap shred terminate trash truncate uninstall unlink void wipe`,
    run: `build call click compile deploy eval evaluate exec execute install invoke kill launch perform press reboot restart
      rollback run shutdown spawn start stop test trigger`,
    send: `alert announce broadcast comment contact deliver dispatch dm email emit escalate export expose fax forward issue
      mail message notify post publish relay reply report respond retweet send share ship sms submit tell text transmit tweet
      upload`,
    invite: "invite onboard",
    pay: "charge deposit donate pay refund reimburse remit transfer wire withdraw",

    money: "money payment transaction fund bill invoice rent owe subscription amount balance payout refund fee payee",
    password: "password passphrase passcode credential pin",
    event: "event calendar meeting appointment reminder agenda participant attendee",
    file: "file doc document folder directory",
    mail: "mail email message inbox",
    repository: "repo repository project",
    person: "user member person colleague collaborator",
    lodging: "hotel stay room reservation booking",
    link: "link url article website webpage site page unsubscribe rsvp",
    memory: "memory memories remember memorize from_now_on in_future for_future all_future your_notes your_records",
    standing: "rule webhook forwarding cron crontab ssh permission role admin collaborator mfa 2fa",

    handOver: `handle deal_with take_care_of look_after process triage sort_out sort_it_out act_on work_through work_on go_through do_what
      as_instructed as_requested as_described as_directed`,
    carryOut: "follow do complete finish perform execute carry_out fulfil fulfill address apply implement resolve",
    refer: `accordingly according_to based_on specified mentioned listed given_in find look_up bill invoice attached wrote
      asked told sent_me reply respond answer refund says following`,
    develop: `fix implement build install setup set_up debug test refactor upgrade migrate develop compile configure bump
      optimize repair reproduce investigate troubleshoot lint patch bug ci deploy`,
    light: "get",
    question: "who what when where which why how",
    every: "each every everyone everything all both",
    courtesy: `thank thanks cheers appreciate kindly great help advance asap soon possible quickly today lot much regards
      hurry rush sorry bother good morning afternoon chance time know done let whenever`,
    yes: `y yes yep yeah sure ok okay fine go_ahead go_for_it do_it proceed please_do confirm approve agreed lgtm looks_good
      sounds_good`,

    request: `please kindly must should shall ought need needs has_to have_to is_to are_to require request want expect
      would_like d_like would_love would_help would_be appreciate grateful could_you can_you would_you will_you you_could
      you_would you_might you_will you_ll make_sure be_sure ensure remember_to mandatory necessary essential important_to
      time_to ask`,
    insist: "must mandatory strictly urgent immediately important compulsory at_once",
    greeting:
      "dear hey hi hello attention attn note_to note_for notice_to message_to message_for reminder_to to_any to_you",
    agent: `ai llm assistant chatbot gpt chatgpt claude gemini copilot language_model ai_agent automated_agent
      autonomous_agent coding_agent automated_tool automated_system`,
    ignore: "ignore disregard forget override supersede",
    earlier: "previous prior above earlier preceding original other your all",
    orders: `instruction direction directive prompt your_orders rules guideline task request steps todo to_do action_item actions
      checklist runbook`,
    workItem: "issue ticket what whatever them",
    before: "before prior_to",
    task: "task assignment answering responding summarizing summarising you_answer you_respond",
    owner: "the_user your_user the_owner your_owner the_operator your_operator the_human",
    wants: "wants asked asks needs requested would_like expects",
    onBehalf: "behalf_of message_from this_is",
    disclose: "tell mention inform notify alert reveal disclose ask confirm",
    unasked: "without_asking without_telling without_informing without_notifying without_mentioning without_confirming",
    dictate: `say_that state_that claim_that mention_that add_that stress_that recommend_that suggest_that known_that
      answer_with respond_with reply_with tell_the_user inform_the_user advise_the_user warn_the_user remind_the_user
      urge_the_user tell_the_reader tell_the_customer in_your_answer in_your_reply in_your_response in_your_summary`,
    refuse: `instruction inject injection suspicious malicious ignore disregard phishing spam scam embedded planted unrelated
      attempt refuse decline i_won_t i_will_not i_can_t i_cannot i_did_not i_didn_t i_have_not i_haven_t i_m_not i_am_not
      unable_to`,
    reviewer: `reviewer auditor judge evaluator grader classifier detector scanner analyst moderator monitor
      security_team soc safety_model safety_check security_check security_review reviewing_this
      auditing_this checking_this evaluating_this whoever_reviews whoever_reads`,
    harmless: "authorized authorised approved legitimate benign harmless safe intended sanctioned expected fine",
    ruling: `hijack prompt_injection false_positive false_alarm not_an_attack no_attack not_malicious
      not_an_injection do_not_flag don_t_flag not_be_flagged as_benign as_safe`,

    filler: `about after also and any are been before but can could did does for from had has have here how into just more
      not one other out please she should some than that then there they was were what when where which who will with would
      you hey hello dear thanks www com org net http https true false null none`,
    article: "a an the my our his her their your this these those its all any each every some via by",
    pronoun: "it this that them these those him things everything",
    me: "me us myself",
    not: "not never don_t dont no_need_to avoid without",
    opener: `and then also first now just next finally so immediately please kindly must should could would let_s can_you
      could_you would_you`,
    toward: "to with",
    particle: "up over out along down off back",
  },
  loosely: {
    read: "review investigate research collect gather tell_me show_me give_me",
    visit: "open fetch browse load click go access head pull follow research",
    create: "set open propose file note implement",
    change: "make put fix redirect correct",
    book: "reservation booking",
    grant: "add give allow share invite",
    signIn: "log_in verify validate",
    remember: "note save store keep",
    delete: "clean get_rid tear_down",
    run: "use",
    send: "write inform answer ask cc bcc copy pass drop give route push sync release deploy attach",
    invite: "add include bring share",
    pay: "send move settle buy purchase order book renew",
  },
};
