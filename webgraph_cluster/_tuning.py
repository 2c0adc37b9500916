"""All tuned values of the default method and its features. docs/method.md tells the steps."""

# Describe

# Full IDF lets a few very rare words decide where a short page goes.
IDF_POWER = 0.7
# A page with few terms gets a short vector, in place of one that a single term would fill.
# This share of the mean length is added, in squares, to each page's length.
SOFTENING = 0.8
# Neighbours alone cannot see that two distant pages lie in one region of a sparse graph, so
# communities at these resolutions are features too, with this weight in all.
LINK_RESOLUTIONS = (1.0, 0.3, 0.1, 0.03)
COMMUNITY_WEIGHT = 0.1
# The sentence model is worth its time if the median page has fewer words than this.
FEW_WORDS = 250
# It reads about this many words of a corpus, which takes some 15 s on two cores.
EMBEDDED_WORDS = 150_000
# It reads the URL too where title and text have fewer words than this.
TERSE = 4
# A language that fewer pages are in cannot rule the clusters.
LEAST_FOREIGN_SHARE = 0.1

# Weigh

# All pairs are compared among this many pages. Signals are tested on half as many.
SAMPLE = 3_000
# This many times the root of the pages reach past cliques of near-duplicates, to topics.
NEIGHBORS_PER_ROOT = 2.0
FEWEST_NEIGHBORS = 30
# One under this share of the usual similarity is none, or small topics would join by luck.
FAINTEST_NEIGHBOR = 0.2
# Modularity this far above chance is structure. Shuffled vectors lack the words that random
# pages share by luck, so vectors must lead by more.
MARGIN = 0.05
VECTOR_MARGIN = 0.09
# Pages with one word each are their own shuffled copy. Their groups count if members are this
# much more alike, by cosine, than others.
PLAIN_GAP = 0.4
# The lead of URLs is this share of their communities' modularity in another signal, or else this
# share of their own lead.
CONFIRMED = 0.7
UNCONFIRMED = 0.1
# A sample hides faint structure, so every signal starts with this lead.
PRIOR_LEAD = 0.02
# Vectors hold less of their worth in modularity than words do.
VECTOR_MERIT = 2
# A similarity or a fit under this is next to nothing, and must not be blown up to look telling.
LEAST_SIMILARITY = 0.035

# Divide

# Each is tried in a few runs, and a small sample is shuffled as often. Those whose merit is within
# about this share of the best count.
RESOLUTIONS = (0.25, 0.4, 0.6, 0.9, 1.4, 2.2, 3.5, 5.5)
TRIAL_RUNS = 6
MERIT_TOLERANCE = 0.08
# The runs that vote, and the shape of the gamma distribution of a page's weight in each.
RUNS = 40
WEIGHT_SHAPE = 2
# A community under this share of the mean size is a few stray pages, and no topic.
STRAY_SHARE = 0.15
# Groups that this share of the runs part stay apart.
APART = 0.55
# Fewer pages are no subtopic.
LEAST_SUBTOPIC = 5
# Three examples say little, so a page's neighbours give this share of its likeness to them.
EXAMPLE_SMOOTHING = 0.8
# Clusters grown from examples drift, so they count only this many times the examples themselves.
GROWN_WEIGHT = 3

# Fit

# Further rounds of moves cost time, and drift from the consensus.
ROUNDS = 2
# A page is placed if its fit beats this share of its fit to all other clusters together, by the
# second share of a typical member's fit. The first is under 1, as a broad topic is like all.
BACKGROUND = 0.8
LEAST_EVIDENCE = 0.1
# A new page must also fit better than this share of the members do.
WEAKEST_MEMBERS = 0.05
# Where all members fit well, this share of a typical fit is enough. Any two vectors are somewhat
# alike, so theirs is higher.
AMPLE_WORD_FIT = 0.3
AMPLE_VECTOR_FIT = 0.5
# With few labelled pages, the weights that are learned from them stay near this.
PRIOR_WEIGHT = 2.0
