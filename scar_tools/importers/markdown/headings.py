"""What headings and labels mean, in the languages that teams write them in."""

import re
from functools import lru_cache

from scar_tools.text.wording import squeezed

# A label has the first role whose words open it. A space also matches a hyphen or an underscore.
_WORDS = {
    "date": "date|logged|created|recorded|datum|fecha|data$|incident date|occurred"
    "|日期|日付|発生日|发生时间|發生時間|날짜|일시|дата",
    "tags": "tags?$|keywords?$|category$|area$|schlagworte|kategorie$|标签|標籤|タグ",
    "timeline": "timeline|chronolog\\w*|sequence of events|zeitlicher ablauf|zeitleiste"
    "|cronolog\\w*"
    "|linha do tempo|タイムライン|時系列|経緯|时间线|時間線|時間軸|타임라인|хронология",
    "follow-up": "action items?|follow ups?|next steps|(corrective|preventi?a?t?ive) \\w+"
    "|ma(ß|ss)nahmen|アクションアイテム|再発防止|改进措施|改進措施|后续|행동 항목|재발 방지",
    "when": "when to (apply|use)|applies when|applicability|triggers?$|trigger conditions?|when$"
    "|auslöser|触发|觸發|适用场景|適用",
    "symptom": "symptom\\w*|symptômes?|síntomas?|症状|症狀|现象|現象|증상|симптом\\w*",
    "cause": "root causes?|causes?|why it (happened|failed|broke)|why did (it|this) happen|why$"
    "|what caused|contributing (factors|causes)|(five|5) whys|rca|diagnosis"
    "|ursachen?|grundursache|causas?|根本原因|根因|原因"
    "|寄与要因|直接原因|원인|근본 원인|причин\\w*",
    "reason": "why (this|it) (works|matters)|rationale|reason|(key )?insights?"
    "|erkenntnis|discovery",
    "rule": "rules?|guidance|(suggested|recommended) actions?|recommendations?|action$|decision"
    "|what (we['’]ll|we will|we would|to) do differently"
    "|key decisions?|what to do|do instead|instead|how to apply|(universal )?behaviou?ral change"
    "|correct (approach|pattern|behaviou?r)|regeln?|règles?|reglas?|regras?"
    "|规则|規則|正确做法|正確做法|ルール|규칙|правило",
    "lesson": "(key )?(lessons?|learnings?|takeaways?)|what we learn\\w+|learned|lehren?"
    "|lektion\\w*"
    "|erkenntnisse|leçons?|lecci\\w+|liç\\w+|教训|教訓|经验|經驗|学び|교훈|배운 점|урок\\w*|выводы",
    "prevention": "prevent\\w*|how to (avoid|prevent)|vermeidung|prévention|prevención"
    "|预防|預防|予防|예방",
    "fix": "(suggested |working |actual )?(fix|fixes|solutions?)|resolution|remediation"
    "|how (we|it was) (fixed|resolved)"
    "|mitigations?|recovery|workaround|correction|actions? taken|lösung|korrektur|behebung"
    "|solución|solução|résolution|解决|解決|解法|修复|修復|修正|対策|対応$|緩和策|復旧(?![日時])|해결|조치|решение",
    "problem": "problems?|problème|problema|what (happened|went wrong)|issue$|mistakes?|errors?$"
    "|failure( mode)?$|bug$|incident$|fehler|was ist passiert|erreur|问题|問題|错误|錯誤|情况|情況"
    "|坑$|事象|문제|проблема|ошибка",
    "summary": "(executive |incident |issue )?(summary|overview|description)|tl;?dr|abstract"
    "|zusammenfassung|résumé|resumen|resumo|サマリー?|概要|摘要|概述|요약|개요|резюме",
    "context": "context\\w*|kontext|background|details|situation|impact|背景|场景|場景|影響|影响",
}
_ROLES = [
    # Scripts without spaces have no word boundary to match.
    (role, re.compile(rf"(?:{words})(?:\b|(?<=[\u3040-\u9fff]))"))
    for role, words in _WORDS.items()
]


def normal(label: str) -> str:
    """Normalise a label: `2. **The Root-Cause** (final):` becomes `root cause`."""
    label = re.sub(r"[(（][^()（）]*[)）]", "", label[:120].casefold())
    label = re.sub(r"^[\W\d_]*(?:[一二三四五六七八九十]、)?(?:the )?", "", label)
    return squeezed(re.sub(r"[-_*`:：?]", " ", label))


@lru_cache(maxsize=4096)
def role_of(label: str) -> str:
    """The role of a heading or label, or nothing."""
    label = normal(label)
    return next((role for role, words in _ROLES if words.match(label)), "")


def is_field_name(label: str) -> bool:
    """Whether a heading only names a part (`Root cause`), unlike `Lesson 2: Pin the locale`."""
    words = normal(label)
    short = len(words.split()) <= 3 and len(words) <= (28 if words.isascii() else 12)
    return short and bool(role_of(label)) and not re.search(r"\d|[:：]\s*[^\s*]", words + label[4:])
