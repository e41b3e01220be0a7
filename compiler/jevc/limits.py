"""How much a spec may ask for. Each limit lies well above real use; docs/limits.md lists them."""

SPEC_BYTES = 256_000
DECLARATIONS = 3_000
TOKENS = 40_000  # words, values and signs in one declaration
NESTING = 300  # operations inside one another, through lets too; each + of a sum is one
ARMS = 1_000  # in one table, and options in one pick
VALUES = 2_000  # of one `one of`
CONDITIONS = 4_000  # comparisons and bool facts that the questions read
WRITTEN_SIZE = 20_000  # names, values and operations in one rule, with its plain lets written out
EXPANDED_SIZE = 500_000  # the same, with its defined terms written out too
VARIABLES = 500  # facts and params
QUESTIONS = 50
ELEMENTS = 50  # of one list
SLOTS = 2_000  # fields of all the elements that all lists have room for
REPEATED_SIZE = 60_000  # names, values and operations in all elements' rules and all calls of lets
NUMBER_DIGITS = 30  # in a number as typed
RESULT_DIGITS = 200  # in the largest value that an expression can take
RANGE_SIZE = 4 * 10**18  # values of one fact or param
CODE_DIGITS = 18
ITEMS = 10**9
MISSING_PAIRS = 100_000
SOLVER_STEPS = 20_000_000  # Z3's resource units, for one query
SOLVER_SECONDS = 5  # for one query
PROOF_SECONDS = 60  # of processor time, for all the proofs of one spec
TEMPLATE_STEPS = 100_000  # turns of all loops in one rendering
TEMPLATE_OUTPUT = 1_000_000  # characters in one rendering
DIAGNOSTICS = 100  # shown for one spec
