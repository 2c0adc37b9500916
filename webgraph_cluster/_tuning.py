"""The values that were tuned on corpora: of the default method, of updating topics and of naming.

docs/method.md tells the steps. This is not every constant. Limits on work, such as counts of rounds
and sizes of blocks, and the values of the null model and of all other jobs, such as audits and
redirects, stand at the top of the file that uses them.
"""

# Features

# IDF is raised to this power, or a few very rare words would decide where a short page goes.
IDF_POWER = 0.7
# Vectors are divided by √(length² + s²), where s is this share of the mean length. So a page with
# few terms gets a short vector, and not a unit vector along a single term.
SOFTENING = 0.8
# The sentence model is worth its time if the median page has fewer words than this.
FEW_WORDS = 250
# It reads the URL too where title and text have fewer words than this.
TERSE = 4
# Languages become strata if this share of the pages are not in the main language.
LEAST_FOREIGN_SHARE = 0.1

# Connect

# Neighbours are sought, and the sentence model reads, among this many pages.
SAMPLE = 30_000
# In a larger corpus with a given count, the sample has this many pages for each cluster.
SAMPLE_PER_CLUSTER = 400
# In a larger corpus that has only links, it has this many.
SAMPLE_OF_LINKS = 3_000
# Signals are weighed and calibrated on this many pages.
SMALL_SAMPLE = 1_500
# A page has this many times the root of the pages as neighbours, within these bounds. With fewer,
# cliques of near-duplicates hide the broad topics, and with more the small topics are lost.
NEIGHBORS_PER_ROOT = 1.5
FEWEST_NEIGHBORS, MOST_NEIGHBORS = 30, 45
# Past the sample, the map and the report get by with this many, in a third of the time.
NEIGHBORS_ON_LARGE_MAP = 12
# A link adds this much to the similarity of its ends, times the square of the links' share. Links
# alone are best divided as they are, but beside words their shared neighbours say more.
DIRECT_LINK = 0.8
# A signal has structure if its modularity exceeds the null model's by this much: its lead.
MARGIN = 0.05
# If each page has just one word that counts, shuffling gives equally clear groups, and so no lead.
# Such a signal gets `MARGIN` if the mean cosine within its groups exceeds that between by this
# much.
CLEAR_SEPARATION = 0.3
# The lead of URLs is the greater of two: the first share of their communities' modularity in
# another signal, and the second share of their own lead.
CONFIRMED = 0.7
UNCONFIRMED = 0.1
# A sample hides faint structure, so every signal starts with this lead.
PRIOR_LEAD = 0.02
# Modularity understates how useful embeddings are, so their share is multiplied by this.
VECTOR_MERIT = 2
# Scaling never divides by a typical similarity below this, which would only amplify noise.
LEAST_SIMILARITY = 0.035

# Divide

# Louvain's resolutions are tried from the first of these, rising by the second as a factor.
LOWEST_RESOLUTION, RESOLUTION_STEP = 0.1, 1.6
# The highest is the number of pages over this, where groups have only a few pages each.
PAGES_PER_RESOLUTION = 40
# Each resolution is tried in this many runs.
TRIAL_RUNS = 6
# Resolutions whose merit is within about this share of the best are averaged.
MERIT_TOLERANCE = 0.04
# A finer resolution near the best is taken if its groups have this stability.
CERTAIN = 0.98
# Two or three groups are stable but say little, so merit is multiplied by tanh(entropy / this).
ENTROPY_SCALE = 2
# The runs that vote, and the shape of the gamma distribution of a page's weight in each.
RUNS = 24
WEIGHT_SHAPE = 2
# A group beats chance if it is this many times as strong as the null model's best, or if it and its
# siblings together stand this many standard deviations above the null model's groups.
CLEAR_LEAD = 1.6
SIGNIFICANCE = 3
# The null model of pages with one word each is as clear as they are. So groups need no test if this
# share of the pages lie in groups with the stability and the cohesion below.
NEARLY_ALL = 0.85
CLEAN_STABILITY, CLEAN_COHESION = 0.9, 0.6
# A smaller group is no topic, unless most groups are as small.
LEAST_TOPIC = 5
# No level of a tree has more than this many times the topics of the one above.
GROWTH = 5
# A few examples say little, so this share of a page's similarity to them comes from its neighbours.
EXAMPLE_SMOOTHING = 0.8
# Similarity to the clusters grown from examples counts this many times that to the examples.
GROWN_WEIGHT = 3

# Earlier topics

# A page or a topic is looked at again only if this share of its neighbours, or pages, are new.
LEAST_GROWTH = 0.04
# A page leaves its topic if at most this share of the runs keep it there. Two topics merge if less
# than this share of the runs keep them apart.
SELDOM = 0.25
# A group that continues no earlier topic becomes a new one if it has the first as its stability. So
# do the new pages of any group, if their assortativity against its earlier pages reaches the
# second.
STABLE, APART = 0.6, 0.3
# A neighbour outside a page's group has this much of a vote on its topic.
OUTSIDE_VOTE = 0.1
# A topic whose pages are all gone continues in new pages with this score. A member has about 0.5.
SUCCESSOR_SCORE = 0.4

# Fit

# A page is placed if its fit exceeds the first share of its fit to all other clusters together,
# plus the second share of a typical member's fit. The first is under 1, as a broad topic resembles
# all.
BACKGROUND = 0.8
LEAST_EVIDENCE = 0.1
# A new page must also fit better than this share of the members do.
WEAKEST_MEMBERS = 0.05
# But this share of a typical member's fit is always enough. It is higher for embeddings, since any
# two of those are somewhat alike.
AMPLE_WORD_FIT = 0.3
AMPLE_VECTOR_FIT = 0.5
# With few labelled pages, the weights that are learned from them stay near this.
PRIOR_WEIGHT = 2.0

# Name

# Names are judged on this many pages in all, and on at least this many of each cluster's.
JUDGED, FEWEST_JUDGED = 10_000, 20
# Names are sought in this many characters of a page's text, and of the anchors of links to it.
OPENING = 1_000
# How much a phrase says of a page in its title, folders, slug, anchors and text. Closeness in
# meaning adds the last value.
PROMINENCE = (0.9, 1.0, 0.4, 0.5, 0.6)
MEANT = 0.5
# A text gives a phrase its full prominence by this many mentions, or as many as any other has.
MENTIONS = 3
# A page is close in meaning to a phrase if their cosine reaches the first of these, and the second
# share of the mean among the pages that contain the phrase. At the first, about half of the pages
# that are close to a label of our corpora have that label.
CLOSE, AS_CLOSE = 0.25, 0.7
# A rare phrase can mean much the same as the word that all the pages use. So its worth is
# multiplied by (pages that contain it / pages that it is true of) to this power.
RARITY_POWER = 0.25
# A title was written to stand for the pages under it, so it is worth more than a phrase.
WORTH_OF_TITLE = 2
# A table of contents lists this many times the members that any of those is linked with.
FRONT_LEAD = 1.5
# A phrase of n > 1 words is worth WORTH_OF_PHRASE × n ** LENGTH_POWER times a single word.
WORTH_OF_PHRASE, LENGTH_POWER = 1.25, 0.1
# A fragment of a longer phrase loses worth. A phrase counts as whole if it ends a run of words this
# share as often as is usual, and if this share of its uses do not follow its commonest predecessor.
WHOLE_PHRASE = 0.6
# A term's share elsewhere is drawn this far towards its share of the cluster that uses it most.
RIVAL_WEIGHT = 0.5
# This is added to both shares, so that a rare term gains little by being absent elsewhere.
SHARE_SMOOTHING = 0.02
# A further phrase must add this share of what the first scores, or half that to a mixed name.
FURTHER_SHARE = 0.25
# A phrase that is in no title or folder has its worth multiplied by this.
WORTH_UNTITLED = 0.45
# A part of a title is a site's name if this share of its pages have it, and at least this many.
SITE_NAME_SHARE, LEAST_REPEATS = 0.6, 4
# Sizes: of each cluster's shortlist, and of a phrase in words and a name in phrases and letters.
CANDIDATES, KEYWORDS, SPELLINGS_READ = 30, 8, 40
# A small cluster needs only this many candidates, and one more for each two pages.
FEWEST_CANDIDATES = 6
LONGEST_PHRASE, MOST_PHRASES, LONGEST_NAME = 4, 3, 60
