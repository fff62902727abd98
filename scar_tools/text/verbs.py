"""English verbs that open instructions, in their base form."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These are seldom nouns or adjectives. Those that end in -ize or -ify need no entry.
PLAIN = word_set(
    """
    accept acknowledge acquire activate adapt add adjust adopt allocate allow alter always analyse
    analyze annotate append apply ask assert assess assign assume attach authenticate automate
    avoid await be beware bind bring bump calculate choose clamp coerce collapse collect combine
    communicate compare compute configure confirm connect consider consolidate constrain construct
    consult consume convert create decide declare decode decouple decrease dedupe deduplicate defer
    define delegate delete deliver derive destructure detach detect determine diagnose disable
    disallow discard disconnect discover distinguish do eliminate embed emit enable encode encrypt
    enforce enqueue ensure enter enumerate establish evaluate examine exclude execute expand expect
    explain explore expose extend extract favor favour feed find follow forbid gather generate get
    give go harden hide hoist ignore implement improve include increase infer inject insert inspect
    install instantiate integrate intercept introduce invalidate invert investigate invoke isolate
    iterate keep learn leave let listen locate look maintain make manage migrate modify move
    navigate never notify observe obtain omit overwrite pay perform persist pick please populate
    prefer prepare prepend preserve prevent proceed promote propagate protect prove provide prune
    publish put raise recalibrate recompute reconcile reconnect recreate redact reduce refactor
    refuse regenerate register reinstall reject rely remember remove rename reorder repeat rephrase
    replace reproduce require rerun reserve resolve respect restore restrict retain reuse revert
    revisit revoke rewrite rotate save select send serve skip stop strengthen strip submit
    substitute suppress take teach tell terminate think throw tighten translate treat trim truncate
    try tune turn understand unify uninstall unset unwrap use validate verify wait warn widen wrap
    write
    """
)
# These are often nouns or adjectives too, as in "Test files are colocated".
AMBIGUOUS = word_set(
    """
    abort account address alert align anchor archive assemble audit back backfill base batch
    benchmark block bound branch break buffer build bundle bypass cache call cancel cap capture
    carry cast catch change check checkout chunk clean clear click clone close comment commit
    compile complete compose contact continue copy correct count cover cut debounce debug default
    delay deploy design diff discuss dispatch display document double downgrade download drain
    drive drop dump edit end escalate escape exercise exit export fail fall fetch fill filter
    finish fire fix flag flip flush focus fold force fork format forward free freeze gate grant
    grep group guard hand handle hash hold hook import index inline instrument join kill label
    launch lift limit link lint list load lock log lower map mark mask match measure merge mirror
    mock monitor mount name narrow nest open override pad paginate pair parse pass paste patch
    pause pin pipe place plan point poll post prefix press print probe pull purge push query queue
    quote reach read rebase reboot rebuild record recover redeploy redirect refresh relaunch
    release reload render repair replay report request reset restart resume retry return review
    roll round route run sample scale scan schedule scope search seed separate set settle share
    shift ship show shut sign sleep slice snapshot sort spawn split stage stamp start stash stay
    stick store stream stub supply surface swap sweep switch sync tag target test throttle tie
    time toggle trace track trigger trust update upgrade upload visit walk warm watch wire work
    yield
    """
)
