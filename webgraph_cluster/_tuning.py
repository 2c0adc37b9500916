"""The default method's tuned values, each with its reason. docs/method.md tells the steps."""

# Features

# Full IDF lets a few very rare words decide where a short page goes.
IDF_POWER = 0.7
# A page with few terms gets a short vector, in place of one that a single term would fill.
# This share of the mean length is added, in squares, to each page's length.
SOFTENING = 0.8
# Neighbours alone cannot see that two distant pages lie in one region of a sparse graph, so
# Louvain communities at these resolutions are features too, with this weight in all.
LINK_RESOLUTIONS = (0.03, 0.1, 0.3, 1.0)
COMMUNITY_WEIGHT = 0.1

# Trust

# These bound the time: agreement is steady well before them.
TRUST_SAMPLE = 5_000
TRUST_RUNS = 6
TRUST_MAX_CLUSTERS = 30
# With no count given, signals are judged at this one and at a fine one.
COARSE_COUNT = 3
# Links are perturbed by dropping some, since reweighting pages leaves communities as they are.
KEPT_LINKS = 0.8
# Agreements differ far less than the signals' worth does, and this power spreads them.
TRUST_POWER = 5
# No signal is silenced by learning, since it may be all that some pages have.
LEAST_WEIGHT = 0.002
# Equal trust should mean an equal say, but a full correction would inflate faint signals.
CONTRAST_POWER = 0.5
# A sentence model finds firm clusters in any words, so it takes this share of the words' trust.
MODEL_SHARE = 0.75

# The count

# These bound the time: counts grow by this factor, until this many have failed to do better.
COUNT_SAMPLE = 4_000
MAX_COUNT = 100
COUNT_GROWTH = 1.3
COUNT_PATIENCE = 3
# Each page gets this many neighbours times the root of the pages; too few would favour cliques.
NEIGHBORS_PER_ROOT = 2.0
MIN_NEIGHBORS = 30

# Partitions

# Runs take turns with these, since no one number of dimensions suits every corpus.
DIMENSIONS_PER_CLUSTER = (2, 3, 4)
MAX_DIMENSIONS = 128
# Degrees are padded by this many mean degrees, or tiny cliques would own the main directions.
DEGREE_PADDING = 10
# Runs are made on a sample, and cut back so that runs × pages × clusters stays near the budget.
ENSEMBLE_SAMPLE = 10_000
ENSEMBLE_BUDGET = 1_500_000
MIN_RUNS, MAX_RUNS = 4, 24
# Among more pages, those that still move after three sweeps no longer shift the clusters.
MANY_PAGES = 50_000
# The fitted model has the last word. Few pages still move after this many of its sweeps.
MODEL_SWEEPS = 3
