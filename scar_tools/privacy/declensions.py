"""Case endings, and how a stem changes before them. All letters are as `fold` gives them."""

from functools import cache, lru_cache

# For each language: changes to the end of a name, as `old>new`, and the endings that may follow.
# `>` alone keeps the name whole.
_SLAVIC_STEMS = "> a> o> e> i> y> ek>k ec>c iec>c el>l ak>k ac>c ar>r"
_FINNISH = "n a ta tta na ksi ssa sta lla lta lle an en in on un yn hin han seen le lt st ga ks sse"
_LANGUAGES = (
    (  # Polish, Czech, Slovak, Slovene, Croatian, Serbian
        _SLAVIC_STEMS,
        "a e i o u y em om ou ie iem owi ovi ow ov ach ech ich ami mi ego emu eho ym im ej oj og "
        "oga omu ymi imi ych owie ove ova ovu ovom ovou owa owej ima ama ja ju jem iego iemu iej",
    ),
    (  # the same, where the last consonant softens
        "ka>c ga>dz ga>z ha>z cha>sz cha>s ra>rz r>rz ta>ci t>ci da>dzi d>dzi sta>sci st>sci "
        "ia>ij",
        "e i y",
    ),
    (  # Finnish and Estonian
        "> nen>se nen>s s>kse as>aa is>ii e>ee i>e",
        _FINNISH,
    ),
    (  # Finnish and Estonian, after a last consonant
        ">",
        "in ia iin ina iksi issa ista illa ilta ille ile il ilt is ist iga it iks isse",
    ),
    (  # Hungarian
        ">",
        "t at et ot nak nek val vel ban ben ba be bol ra re rol nal nel hoz hez tol on en n ig "
        "ert kent nk ek ok ak",
    ),
    (  # Turkish, where the apostrophe was left out
        "> k>g p>b t>d",
        "i u a e yi yu ya ye in un nin nun da de ta te dan den tan ten la le yla yle daki deki "
        "nda nde ndan nden",
    ),
    (  # Lithuanian and Latvian
        "as> is> ys> us> s> a> e> tis>c dis>dz tys>c dys>dz",
        "a e i o u ui ai ei am im os es as io iui iu iaus aus oje eje yje uje umi ams ems iem ose",
    ),
    (">", "s es n en ens ns em er"),  # German, Dutch, Scandinavian
    ("e> er> es>", "en em er es"),  # German adjectives
    ("> a> e> u>", "ul ului ei ii lui lor ilor"),  # Romanian
    (  # Russian, Ukrainian, Belarusian, Bulgarian, Serbian
        "> а> я> о> е> ь> и> ы> ии> ыи> ои> ая> яя> ое> ее> ые> ие> ія> ок>к ек>к ец>ц ець>ц "
        "ка>ц га>з ха>с ів>ов ів>ев іи> ак>к ац>ц",
        "а я у ю е и ы і о ом ем ои еи ою ею ью ов ев ів ам ям ами ями ах ях ого его ому ему ым им "
        "ых их ыми ими ую юю ая ое ые ие ии оі іи ові еві єю єм ього ьому ог ој ът ят та то те аи",
    ),
    (  # Kazakh and its neighbours
        ">",
        "ның нің дың дің тың тің ға ге қа ке да де та те дан ден тан тен нан нен ды ді ны ні ты "
        "ті мен бен пен",
    ),
    (  # Greek
        "οσ> ησ> ασ> εσ> ουσ> α> η> ο> ι> οι> μα>ματ",
        "α η ο ε ι ου ων οι ουσ ασ ησ εσ οσ ιου ια ιων εωσ ηδεσ ηδων",
    ),
    ("> ա>այ", "ի ին ից ով ում ը ն ու"),  # Armenian
    ("> ი> ა> ე>", "ს მა მ ის ით ად ში ზე თან ისთვის იდან"),  # Georgian
)  # fmt: skip
# Finnish weakens the last consonant before most endings: Kotka, Kotkan, but Lahti, Lahden.
_GRADES = "kk>k pp>p tt>t nt>nn nk>ng lt>ll rt>rr mp>mm ht>hd lk>l rk>r lk>lj t>d p>v k>"
_VOWELS = "aeiouy"
SHORTEST_STEM = 3


@lru_cache(maxsize=1 << 14)
def is_form_of(word: str, name: str) -> bool:
    """Whether `word` is `name` with a case ending."""
    return word != name and any(
        word.startswith(stem) and word[len(stem) :] in endings for stem, endings in _stems(name)
    )


@cache
def _stems(name: str) -> list[tuple[str, frozenset[str]]]:
    found = []
    for changes, listed in _LANGUAGES:
        stems = _changed(name, changes)
        if listed == _FINNISH and name[-1] in _VOWELS:
            vowels = {name[-1], name[-1].replace("i", "e")}
            stems += [stem + vowel for stem in _changed(name[:-1], _GRADES) for vowel in vowels]
        found += [(stem, _endings(listed)) for stem in stems if len(stem) >= SHORTEST_STEM]
    # Hungarian's "with" doubles the last consonant: Nowakkal, Kovaccsal.
    for doubled in (name + name[-1], name[:-1] + name[-2:]):
        found.append((doubled, _endings("al el")))
    return found


def _changed(name: str, changes: str) -> list[str]:
    pairs = (change.split(">") for change in changes.split())
    return [name.removesuffix(old) + new for old, new in pairs if name.endswith(old)]


@cache
def _endings(listed: str) -> frozenset[str]:
    return frozenset(listed.split())
