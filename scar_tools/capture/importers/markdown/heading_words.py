"""The words that open a heading or label of each role, as regular expressions.

A label has the first role whose words open it. A space also matches a hyphen or an underscore.
"""

_ENGLISH = {
    "date": "date|logged|created|recorded|incident date|occurred",
    "tags": "tags?$|keywords?$",
    "topic": "category$|area$|topic$",
    "aside": "related|see also|references?$|links$|(re)?sources$|further reading|verification$"
    "|(steps )?to reproduce|repro(duction)?( steps)?$|metadata$|imported details|files( \\w+ed)?$"
    "|(prior|earlier) (lessons|learnings)|lessons (consulted|read)",
    "timeline": "timeline|(decision|event) log|chronolog\\w*|sequence of events",
    "praise": "(what|things that) (went (well|right)|worked|works$)|(where )?we (got|were) lucky",
    "shortfall": "areas (for|of) improvement",
    "follow-up": "action items?|actions$|follow ups?|next steps|improvements?$|open items"
    "|(corrective|preventi?a?t?ive) \\w+",
    "tried": "failed (attempts?|approach)|attempted|dead ends?|alternatives? (considered|rejected)",
    "when": "when to (apply|use)|applies when|applicability|triggers?$|trigger conditions?|when$",
    "symptom": "how to (detect|spot|recogni[sz]e)|symptom\\w*",
    "cause": "root causes?|causes?|why (did )?(it|this) (happen|fail|br[eo]a?k)\\w*|why$"
    "|what caused|explanation$|(contributing|causal) \\w+|(five )?whys|rca|diagnosis",
    "reason": "why (this|it) \\w+s|rationale|reason|(key )?insights?|discovery",
    "rule": "rules?|guidance|(suggested|recommended) actions?|recommendation|action$"
    "|what (we['’]ll|we will|we would|to) do differently|what to do|best practices?|guidelines?"
    "|advice|principle$|do instead|instead|how to apply|(universal )?behaviou?ral change"
    "|(correct|reusable) (approach|pattern|process|behaviou?r)",
    "lesson": "(key )?(lessons?|learnings?|takeaways?)|what we learn\\w+|learned|recommendations"
    "|decision|key decisions?",
    "prevention": "prevent\\w*|guardrails?$|safeguards?$|how to (avoid|prevent)",
    "fix": "(suggested |working |actual )?(fix|fixes|solutions?)|resolution|remediation"
    "|how (we|it was) (fixed|resolved)|mitigations?|recovery|work ?arounds?|remedy|answer$"
    "|correct$|correction|actions? taken|what was done|working (approach|pattern)",
    "problem": "problems?|what (happened|went wrong)|issue$|mistakes?|errors?$|wrong$|forbidden$"
    "|anti ?pattern$|gotcha$|pitfall$|trap$|failure( mode)?$|bug$|incident$",
    "summary": "(executive |incident |issue )?(summary|overview|description)|tl;?dr|abstract",
    "context": "context\\w*|background|details$|situation|impact",
}
_EUROPEAN = {
    "date": "datum|fecha|data$|dato$|tarih|дата",
    "tags": "schlagworte",
    "topic": "kategorie$",
    "aside": "referen(zen|cias)|связанные|ссылки",
    "timeline": "zeitlicher ablauf|zeitleiste|cronolog\\w*|linha do tempo|tidsl?inje|tijdlijn"
    "|хронолог\\w*",
    "praise": "was (gut lief|lief gut)|(lo que|qué) (salió|funcionó) bien|hva gikk bra"
    "|o que (deu certo|funcionou)|что (прошло|сработало) хорошо",
    "follow-up": "ma(ß|ss)nahmen|acciones|ações|azioni|actiepunten|aksjonspunkter|åtgärder",
    "when": "auslöser",
    "symptom": "symptômes?|s[ií]ntom[aio]s?|simptom\\w*|objawy|симптом\\w*",
    "cause": "(grund)?ursachen?|causes? racines?|causas?( ra[ií]z)?|cauz[aăe]|oorzaak"
    "|(rot|grund)?(årsak|årsag|orsak)\\w*|przyczyn\\w*|(kök )?neden|причин\\w*",
    "reason": "erkenntnis",
    "rule": "regeln?|règles?|reglas?|regras?|regol[ae]|regul[aăi]|zasad[ay]|kural\\w*|правил[оа]"
    "|c[oó]mo aplicar|comment (l['’])?appliquer|как применять",
    "lesson": "lehren?|lektion\\w*|erkenntnisse|was (haben )?wir gelernt|leçons?|lecci\\w+"
    "|aprendiza\\w+|liç\\w+|lezion[ei]|lecți\\w+|wnioski|урок\\w*|выводы|висновки"
    "|рекомендации|empfehlungen|recomenda[cç]\\w+",
    "prevention": "vermeidung|prévention|preven[cçz]\\w+|предотвращение",
    "fix": "lösung|korrektur|behebung|correção|como foi corrigido|solu[cçzț]\\w+|résolution"
    "|oplossing|l[øö]sning|rozwiązanie|çözüm|решение|исправление|фикс|рішення",
    "problem": "probl[eè]m[aeă]|probleem|fehler|was ist passiert|erreur|o que aconteceu|qué pasó"
    "|sorun|проблема|ошибка",
    "summary": "zusammenfassung|résumé|resumen|resumo|sammendrag|özet|резюме",
    "context": "kontext",
}
_ASIAN = {
    "date": "日期|日付|発生日|发生时间|發生時間|날짜|일시",
    "tags": "标签|標籤|タグ",
    "topic": "分类$|分類$|カテゴリー?$",
    "aside": "参考|相关|关联|関連|관련|참고",
    "timeline": "タイムライン|時系列|経緯|时间线|時間線|時間軸|타임라인",
    "praise": "うまくいった|良かった|做得好|做对|做對|运气|運氣|幸运|잘 ?(된|한)",
    "shortfall": "需要改进|待改进|做得不好|うまくいかなかった|아쉬운",
    "follow-up": "アクションアイテム|再発防止|改进措施|改進措施|后续|行动项|行動項"
    "|행동 항목|재발 방지",
    "when": "触发|觸發|适用场景|適用",
    "symptom": "症状|症狀|现象|現象|증상|triệu chứng|gejala",
    "cause": "根本原因|根因|原因|寄与要因|直接原因|원인|근본 원인|nguyên nhân|penyebab",
    "rule": "规则|規則|正确做法|正確做法|ルール|铁律|如何应用|규칙|quy tắc|aturan|กฎ",
    "lesson": "教训|教訓|经验|經驗|学び|建议|建議|교훈|배운 점|bài học|pelajaran",
    "prevention": "预防|預防|予防|如何避免|防再发|예방|phòng (ngừa|tránh)|pencegahan|ป้องกัน",
    "fix": "处置|解决|解決|解法|修复|修復|修正|[対对對]策|対応$|緩和策|復旧(?![日時])|缓解|修法"
    "|해결|조치|수정$|giải pháp|solusi",
    "problem": "问题|問題|错误|錯誤|情况|情況|坑$|事象|문제|vấn đề|masalah",
    "summary": "サマリー?|概要|摘要|概述|요약|개요",
    "context": "背景|场景|場景|影響|影响",
}
WORDS = {
    role: "|".join(words[role] for words in (_ENGLISH, _EUROPEAN, _ASIAN) if role in words)
    for role in _ENGLISH
}
