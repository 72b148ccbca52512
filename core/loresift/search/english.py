"""What a stemmer doesn't know about English: function words and irregular forms."""

_FUNCTION_WORDS = """
a about above after again against all also am an and any anything are arent as at be because been
before being below between both but by can cannot cant could did didnt do does doesnt doing dont
during each either else ever for from had has have having he her here hers herself him himself his
how i if im in into is isnt it its itself ive just many may me might more most much must my myself
no nor not of on once only onto or other our ours over own please same shall she should so some
someone something such than that the their theirs them themselves then there these they this those
through to too under until upon us very was wasnt we were what whats when where whether which while
who whom whose why will with within without wont would yet you your yours yourself
"""

_LIGHT_WORDS = """
describe feel get give go happen kind like make mention need plan recently say share sort take
thing think type use way
"""

_IRREGULAR = """
analysis analyses, arise arose arisen, become became, begin began begun, bend bent, bind bound,
blow blew blown, break broke broken, bring brought, build built, burn burnt, buy bought,
catch caught, child children, choose chose chosen, come came, criterion criteria, deal dealt,
die died dying, dig dug, draw drew drawn, dream dreamt, drink drank drunk, drive drove driven,
eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
foot feet, forbid forbade forbidden, forget forgot forgotten, freeze froze frozen, get got gotten,
give gave given, go went gone goes, grow grew grown, half halves, hang hung, hear heard,
hide hid hidden, hold held, index indices, keep kept, knife knives, know knew known, lead led,
learn learnt, lend lent, lose lost, make made, man men, matrix matrices, mean meant, meet met,
mouse mice, overcome overcame, override overrode overridden, overwrite overwrote overwritten,
pay paid, person people, rebuild rebuilt, rerun reran, rewrite rewrote rewritten, ride rode ridden,
ring rang, rise risen, run ran, say said, schema schemata, see saw seen, seek sought, sell sold,
send sent, shake shook shaken, shelf shelves, shoot shot, show shown, shrink shrank shrunk,
sing sang sung, sink sank sunk, sit sat, sleep slept, speak spoke spoken, spend spent, spin spun,
stand stood, steal stole stolen, stick stuck, strike struck, swim swam swum, take took taken,
teach taught, tear tore torn, tell told, think thought, throw threw thrown, tooth teeth,
understand understood, undergo underwent undergone, vertex vertices, wake woke woken,
wear wore worn, wife wives, win won, withdraw withdrew withdrawn, woman women, write wrote written
"""

FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
LIGHT_WORDS = tuple(_LIGHT_WORDS.split())
"""They frame a question more often than they are its topic."""
BASE_FORMS = {
    form: base for base, *forms in map(str.split, _IRREGULAR.split(",")) for form in forms
}
