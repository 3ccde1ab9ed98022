"""Short lists of function words. Japanese also drops words by their part of speech."""

_LISTS = {
    "en": """a about after also am an and any are as at be because been before being between both but by can could
        did do does during each for from had has have he her him his how i if in into is it its itself many me
        much my of on onto or our shall she should so some such than that the their them then there these they
        this those through to upon very was we were what when where whether which while who whom whose why will
        with would you your not no nor""",
    "ja": """する ある いる なる れる られる できる おる いう 言う よる せる こと もの ため よう これ それ あれ
        この その あの どの どれ どこ 何 なに なん 誰 だれ いつ なぜ どう どんな いくつ いくら など 及び および
        また 的 等 ない お ご""",
    "fr": """a ai au aux avait avec c ce ces cet cette combien comme comment d dans de des dont du elle elles en
        entre est et été étaient était être eu fut il ils j je l la laquelle le lequel lesquels lesquelles sous
        sans plus aussi les leur leurs lors lui m mais me n ne nous on ont ou où par pas pour pourquoi qu quand
        que quel quelle quelles quels qui quoi s sa se ses son sont sur t un une vous y à""",
    "de": """ab aber als also am an auch auf aus bei beim bis da das dass dem den denen der deren des dessen die
        dies diese diesem diesen dieser dieses durch ein eine einem einen einer eines er es für gab gibt haben hat
        hatte hatten ich ihr ihre ihrem ihren ihrer im in ist kann können man mit nach nicht oder sein seine
        seinem seinen seiner sich sie sind so um und vom von vor viel viele wann war waren warum was welche
        welchem welchen welcher welches wem wen wenn wer werden wie wir wird wo wodurch wofür womit worauf wurde
        wurden während zu zum zur über""",
    "es": """a al como con contra cuál cuáles cuando cuándo cuánta cuántas cuánto cuántos cómo de del desde donde
        durante dónde e el ella ellos en entre era eran es esa ese esta estaba este estos está están fue fueron ha
        había han hay la las le les lo los no o para pero por que quien quién quiénes qué se ser sido sobre son su
        sus tiene un una unas unos y""",
    "ru": """а без бы был была были было быть в во где да для до его ее её ему если есть же за зачем и из или им
        их к как какая какие каким какими каких каков какова каково какого какое какой каком какому какую кем ко
        когда кого ком кому которая которого которое которой котором которые который которых кто ли мы на не но о
        об он она они оно от по почему при с сколько со так также то у чего чем что чтобы эта эти это этого этой
        этом этот я является""",
    "ar": """في من على إلى الى عن مع أن ان إن أو او و ما ماذا متى أين اين كيف كم لماذا هل هو هي هم هذا هذه ذلك تلك
        التي الذي الذين كان كانت يكون تكون قد لقد لا لم لن ثم أي اي كل بين عند عندما بعد قبل خلال حتى به بها له
        لها فيه فيها عليه عليها تم يتم""",
    "zh": """的 了 是 在 和 与 及 或 被 把 对 为 于 从 到 有 也 都 就 而 但 并 其 之 这 那 这个 这些 那些 一个
        一种 他 她 它 他们 什么 哪 哪个 哪些 哪里 哪一 哪种 谁 多少 几 何时 如何 怎么 为什么 吗 呢 着 过 个 中 所
        以 将 会 由 等 时候""",
    "it": """a al alla che chi come con da dal dei del della di e è gli i il in l la le lo nel non o per quale si
        su un una""",
    "pt": """a ao as com como da das de do dos e é em foi na nas no nos não o os ou para por qual que quem se um
        uma""",
    "nl": """aan als bij dat de die dit een en het hoe in is met niet of om op te van voor was wat welke wie zijn""",
}
STOP_WORDS = {lang: frozenset(words.split()) for lang, words in _LISTS.items()}
