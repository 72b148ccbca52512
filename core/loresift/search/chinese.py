"""The parts of a Chinese query that ask, rather than say what is wanted."""

import re

QUESTION_WORDS = re.compile(
    "为什么|为啥|怎么办|怎么样|怎么回事|怎么|怎样|如何|什么时候|是什么|有什么|什么|在哪里|在哪儿|在哪"
    "|哪里|哪儿|哪些|哪个|是多少|多少|多久|是不是|能不能|可不可以|要不要|有没有|是否|请问|应该|一下"
    "|我们|[吗呢吧啊呀]$"
)
FUNCTION_CHARACTERS = frozenset(
    "的了着是在和与或及把被给对从到我你他她它这那个要能会该用有就都也还又后时里谁啥"
)
