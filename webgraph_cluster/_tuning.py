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

# Neighbours

# A few neighbours show what a signal is sure of. This many times the root of the pages reach
# past cliques of near-duplicates, to topics.
NEAR_NEIGHBORS = 15
NEIGHBORS_PER_ROOT = 2.0

# Trust

# These bound the time: the scores are steady well before them.
TRUST_SAMPLE = 3_000
TRUST_RUNS = 4
# Links are perturbed by dropping some, since reweighting pages leaves communities as they are.
KEPT_LINKS = 0.8
# Confirmation and stability differ far less than the signals' worth does, and powers spread them.
CONFIRMATION_POWER = 3
STABILITY_POWER = 2
# A modularity below this is noise.
LEAST_CONFIRMED = 0.01
# A rare URL term has little evidence, so it starts from the usual confirmation with this weight.
TERM_PRIOR = 0.3
# URLs lose the part of their terms that is not confirmed, and what is left counts this much more.
URL_TRUST = 2
# Hosts may rule URLs' communities while their words still tell: those keep this of the top trust.
LEAST_URL_TRUST = 0.5
# A signal whose neighbours are hardly closer than other pages must not be blown up.
LEAST_CONTRAST = 0.02
# No signal is silenced by learning, since it may be all that some pages have.
LEAST_WEIGHT = 0.002

# Batches

# Sparse rows cannot be centred, so they are first put in this many dimensions.
BATCH_DIMENSIONS = 100
# Fewer pages in other languages are not worth that loss of detail.
LEAST_FOREIGN_SHARE = 0.1

# The count

# Counts are proposed by communities at these resolutions, on a sample that bounds the time, until
# this many in a row have failed to do better.
RESOLUTIONS = (0.18, 0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)
GRAPH_SAMPLE = 5_000
COUNT_SAMPLE = 2_000
COUNT_PATIENCE = 3
# Groups that under this share of close neighbours leave are clusters, however small or many.
ISLAND_LEAK = 0.02
# A community under this share of the mean size is a few stray pages, and no topic.
STRAY_SHARE = 0.1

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
# Among more pages, those that still move after two sweeps no longer shift the clusters.
MANY_PAGES = 50_000

# Examples

# Three examples say little, so a page's neighbours give this share of its likeness to them.
EXAMPLE_SMOOTHING = 0.8
# Clusters are then re-estimated, but only a little: left alone, they drift from the examples.
EXAMPLE_ROUNDS = 2
GROWN_WEIGHT = 3

# Levels

# Either resolution changes the count about threefold from one level to the next.
GROUP_RESOLUTION = 1.3
SPLIT_RESOLUTION = 0.8
# A group of more than this share of the pages is only "everything else".
LARGEST_GROUP = 0.7
# A cluster is split only into parts of this many pages, with this modularity among them.
LEAST_SUBTOPIC = 5
LEAST_SPLIT = 0.15
# Past `MANY_PAGES`, a sample misses small subtopics, so all pages' near neighbours are used. Their
# resolution grows with a topic's size past the ordinary, since the largest topics are mixtures.
NEAR_SPLIT_RESOLUTION = 0.5
ORDINARY_TOPIC = 2_000
RESOLUTION_GROWTH = 0.7
# Every page is scored against every cluster of a level, so there a level this fine is the last.
MOST_CLUSTERS_TO_SPLIT = 400
# And a coarser one is kept only if its count falls to this share.
COARSER_COUNT_SHARE = 0.75

# Edits and names

# Past this many pages an edit scores only the clusters that it changed by this share of their size.
MANY_TO_EDIT = 10_000
SLIGHT_CHANGE = 0.02
# There a split's runs are made on a sample of this many pages.
SPLIT_SAMPLE = 1_000

# Large graphs of links alone

# A smaller share of the pages is no topic, and more communities than this are too many to name.
LEAST_COMMUNITY_SHARE = 0.0001
MOST_COMMUNITIES = 1_000
# Where more pages than this lie in tiny detached pieces, communities do not describe the graph.
MOST_DETACHED = 0.2
# A community's own links are few, so at a resolution of 1 it would fall into dozens of parts.
LINK_SPLIT_RESOLUTION = 0.3
