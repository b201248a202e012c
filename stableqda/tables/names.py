"""Column names: making them unique, and what they suggest about a column."""

import re
from enum import Enum, auto

from stableqda.tables.phrases import named

ROW_NAMES = "row name"
LABEL_NAME = re.compile(
    r"(?i)(class|label|target)(es|s|e)?([ _.]?(label|name|id|class))?|cls|y|outcome|response"
    r"|species|diagnosis|category|group|variety|klasse|clase|(is[ _]?)?fraud|survived|churn"
)


def words_of(name: str) -> list[str]:
    """customerID, Customer_id and "customer id" all give customer, id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


class Hint(Enum):
    """What a name suggests, for when a column's values leave its role open."""

    NONE = auto()
    SUBJECT = auto()  # patient, customer_id
    IDENTIFIER = auto()  # id, order_id
    SERIAL = auto()  # index, invoice_no: an identifier if no value repeats
    FUSED = auto()  # CLIENTNUM
    PHONE = auto()
    POSTAL = auto()
    CODE = auto()  # region, product_code
    SPLIT = auto()
    DATE = auto()
    QUANTITY = auto()  # revenue, number_of_calls


_SUBJECT = (
    "subj(ect)?|patient|participant|person|individual|speaker|customer|cust|client|user|account"
    "|acct|member|respondent|volunteer|donor|household|animal|mouse|rat|writer|author|player"
    "|employee|driver|specimen|proband|sujet|sujeto|paciente|kunde|cliente|pid"
)
# The first that matches the whole of a name, written as lower-case words, is its hint.
_HINTS = {
    Hint.SUBJECT: f"(id )?({_SUBJECT})( ?(id|no|nr|num|number|code|key|name|ref))?",
    Hint.IDENTIFIER: "(.* )?(id|uid|uuid|guid)|id [^ ]+(?<!s)",
    Hint.SPLIT: "(data |cv |train test )?(split|k?fold)|(is |in )?(train|training)( set)?"
    "|(is|in) test( set)?|test set",
    Hint.DATE: "(.* )?(timestamp|datetime|date)|(timestamp|datetime|date) .*|time"
    "|year|yr|année|annee|jahr|año|month|mnth|mois|monat|mes|day|jour|tag|día|dia",
    Hint.POSTAL: "(.* )?(zip|zip ?code|zip5|post(al)? ?code|postal|plz|postleitzahl|pin ?code|cep)",
    Hint.QUANTITY: "(.* )?(of|per|n|count|total|sum|amount|price|cost|value|income|revenue|sales"
    "|salary|balance|population|size|bytes|volume|area|cap|assets|gdp|budget|views)( (?!code).*)?"
    "|.* of code|num .*|.*(paid|acid|lipid|fluid|solid|liquid|bid)",
    Hint.SERIAL: "#|index|idx|obs|row|rownames|case|record|sample"
    "|(.* )?(no|nr|nbr|number|key|serial)",
    Hint.CODE: "(.* )?(code|type|category|region|district|county|state|country|department|dept"
    "|branch|store|site|occupation|race|ethnicity|colou?r|brand|sku)",
    Hint.PHONE: "(.* )?(phone|telephone|tel|mobile|fax|ssn|iban|card)",
    Hint.FUSED: ".{2,}(id|num|no|nr|nbr|number|key|code|ref)",
}
_HINTED = re.compile("|".join(f"(?P<{hint.name}>{words})" for hint, words in _HINTS.items()))


def hint_of(name: str) -> Hint:
    found = _HINTED.fullmatch(" ".join(words_of(name[:80])) or name[:80])
    return Hint[found.lastgroup] if found and found.lastgroup else Hint.NONE


def unique_names(names: list[str], positions: list[int]) -> tuple[list[str], list[str]]:
    """Names for the columns at these positions in the file, and notes on those that changed."""
    taken, seen = set(names), set()
    unique, changed = [], []
    for name, position in zip(names, positions, strict=True):
        if not name or name in seen:
            base = name or f"column {position}"
            name, copy = base, 1
            while name in taken:
                copy += 1
                name = f"{base} ({copy})"
            taken.add(name)
            changed.append(name)
        seen.add(name)
        unique.append(name)
    if changed and any(names):
        return unique, [f"Columns with no name, or a repeated one, are called {named(changed)}."]
    return unique, []
