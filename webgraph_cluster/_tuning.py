"""The values that were tuned on corpora: of the default method, of updating topics and of naming.

docs/method.md tells the steps. This is not every constant. Limits on work, such as counts of rounds
and sizes of blocks, and the values of the null model and of all other jobs, such as audits and
redirects, stand at the top of the file that uses them.
"""

# Features

# Full IDF lets a few very rare words decide where a short page goes.
IDF_POWER = 0.7
# A page with few terms gets a short vector, in place of one that a single term would fill.
# This share of the mean length is added, in squares, to each page's length.
SOFTENING = 0.8
# The sentence model is worth its time if the median page has fewer words than this.
FEW_WORDS = 250
# It reads the URL too where title and text have fewer words than this.
TERSE = 4
# A language that fewer pages are in cannot rule the clusters.
LEAST_FOREIGN_SHARE = 0.1

# Connect

# Neighbours are sought, and the sentence model reads, among this many pages.
SAMPLE = 30_000
# Where there are more and a count is given, this many for each cluster are enough.
SAMPLE_PER_CLUSTER = 400
# Where there are more and they have only links, this many are.
SAMPLE_OF_LINKS = 3_000
# Signals are weighed on this many.
SMALL_SAMPLE = 1_500
# A page has this many times the root of the pages as neighbours, within these bounds. With fewer,
# cliques of near-duplicates hide the broad topics, and with more the small topics are lost.
NEIGHBORS_PER_ROOT = 1.5
FEWEST_NEIGHBORS, MOST_NEIGHBORS = 30, 45
# Past the sample, the map and the report get by with this many, in a third of the time.
NEIGHBORS_ON_LARGE_MAP = 12
# Links alone are best divided as they are, and beside words by their shared neighbours. So a link
# itself has this part of a similarity, times the square of the links' share.
DIRECT_LINK = 0.8
# Modularity this far above chance is structure in a signal.
MARGIN = 0.05
# Pages with one telling word each are their own shuffled copy. Their signal gets that lead if the
# members of its groups are this much more alike, by cosine, than others.
CLEAR_SEPARATION = 0.3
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

# Resolutions rise in steps, and each is tried in a few runs. Those whose merit is within about this
# share of the best count.
LOWEST_RESOLUTION, RESOLUTION_STEP = 0.1, 1.6
# The highest is one for each this many pages, where groups have a few pages each.
PAGES_PER_RESOLUTION = 40
TRIAL_RUNS = 6
MERIT_TOLERANCE = 0.04
# Groups with this stability always come back.
CERTAIN = 0.98
# Two or three groups are steady but tell little. Past about this entropy, more tell no more.
ENTROPY_SCALE = 2
# The runs that vote, and the shape of the gamma distribution of a page's weight in each.
RUNS = 24
WEIGHT_SHAPE = 2
# A group beats chance if it is this many times as strong as the null model's best, or if it and its
# siblings together stand this many standard deviations above the null model's groups.
CLEAR_LEAD = 1.6
SIGNIFICANCE = 3
# Pages with one telling word each are their own null model. Their groups count if nearly all pages
# lie in groups that are this stable and this cohesive.
NEARLY_ALL = 0.85
CLEAN_STABILITY, CLEAN_COHESION = 0.9, 0.6
# Fewer pages are no topic, unless most groups are as small.
LEAST_TOPIC = 5
# No level of a tree has more than this many times the topics of the one above.
GROWTH = 5
# Three examples say little, so a page's neighbours give this share of its likeness to them.
EXAMPLE_SMOOTHING = 0.8
# Clusters grown from examples drift, so they count only this many times the examples themselves.
GROWN_WEIGHT = 3

# Earlier topics

# A page or a topic is looked at again only if this share of its neighbours, or pages, are new.
LEAST_GROWTH = 0.04
# Pages part if at most this share of the runs keep them together, and topics merge if fewer do not.
SELDOM = 0.25
# A group that continues no earlier topic becomes one if it has this stability. New pages in any
# group do if they have this assortativity against its earlier pages. Random ones have about 0.
STABLE, APART = 0.6, 0.3
# A neighbour outside a page's group has this much of a vote on its topic.
OUTSIDE_VOTE = 0.1
# A topic whose pages are all gone lives on in new pages with this score. A typical member has 0.5.
SUCCESSOR_SCORE = 0.4

# Fit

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

# Name

# Names are judged on this many pages in all, and on at least this many of each cluster's.
JUDGED, FEWEST_JUDGED = 10_000, 20
# A page holds what this many characters of its text say, and of the anchors of links to it.
OPENING = 1_000
# How much a phrase says of a page in its title, folders, slug, anchors and text. Closeness in
# meaning adds the last value.
PROMINENCE = (0.9, 1.0, 0.4, 0.5, 0.6)
MEANT = 0.5
# A text gives a phrase its full prominence by this many mentions, or as many as any other has.
MENTIONS = 3
# A page is close to a phrase from this cosine on, if it has this share of that of its holders.
# At that cosine, about half of the pages that are close to a label of our corpora bear it.
CLOSE, AS_CLOSE = 0.25, 0.7
# A phrase of a few pages can mean much the same as the word that they all use. So its worth is
# multiplied by the share of the pages it is true of that hold it, to this power.
RARITY_POWER = 0.25
# A title was written to stand for the pages under it, so it is worth more than a phrase.
WORTH_OF_TITLE = 2
# A table of contents lists this many times the members that any of those is linked with.
FRONT_LEAD = 1.5
# Several words are worth this much more than one, times their number to a small power.
WORTH_OF_PHRASE, LENGTH_POWER = 1.25, 0.1
# A phrase is whole if it ends a run of words this share as often as phrases usually do, and if
# this share of its occurrences do not follow the word that it follows most.
WHOLE_PHRASE = 0.6
# A term's share elsewhere is drawn this far towards its share of the cluster that uses it most.
RIVAL_WEIGHT = 0.5
# This is added to both shares, so that a rare term gains little by being absent elsewhere.
SHARE_SMOOTHING = 0.02
# A further phrase must add this share of what the first scores, or half that to a mixed name.
FURTHER_SHARE = 0.25
# What no title or folder says is worth this much.
WORTH_UNTITLED = 0.45
# A part of a title is a site's name if this share of its pages have it, and at least this many.
SITE_NAME_SHARE, LEAST_REPEATS = 0.6, 4
# Sizes: of each cluster's shortlist, and of a phrase in words and a name in phrases and letters.
CANDIDATES, KEYWORDS, SPELLINGS_READ = 30, 8, 40
# A small cluster needs only this many candidates, and one more for each two pages.
FEWEST_CANDIDATES = 6
LONGEST_PHRASE, MOST_PHRASES, LONGEST_NAME = 4, 3, 60
