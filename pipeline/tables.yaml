# What each table and figure of the papers shows. A profile's `table_contents` gives its rows and
# test corpora. See docs/papers.md.
damos_1:
  title: "DAMOS, Table I: the partial-distortion set"
  kind: set
damos_2:
  title: "DAMOS, Table II: models compared on their training corpus"
  kind: scores
  levels: [utterance, system]
  measures: [mse, srcc, lcc]
damos_3:
  title: "DAMOS, Table III: models trained and tested on natural speech"
  kind: scores
  measures: [srcc, lcc]
damos_4:
  title: "DAMOS, Table IV: other corpora"
  kind: scores
  measures: [srcc]
  average: true
damos_5:
  title: "DAMOS, Table V: ablations"
  kind: scores
  levels: [utterance, system]
  measures: [mse, srcc, lcc]
damos_6:
  title: "DAMOS, Table VI: ways to combine the encoder's layers"
  kind: scores
  measures: [srcc]
  average: true
damos_7:
  title: "DAMOS, Table VII: localization of each class"
  kind: localization
  note: Clean speech has no damaged frame, so only its accuracy and false alarms are defined.
damos_8:
  title: "DAMOS, Table VIII: the mask replaced at test time"
  kind: scores
  measures: [mse, srcc, lcc]
  masks: {zeros: zero mask, ones: one mask, predicted: predicted mask}
damos_9:
  title: "DAMOS, Table IX: the modulation bias m"
  kind: scores
  levels: [utterance, system]
  measures: [mse, srcc, lcc]
damos_figure_2:
  title: "DAMOS, Figure 2: DSLA's layer weights on each corpus"
  kind: layer_weights
dnsmos_c_2:
  title: "DNSMOS-C, Table 2: with and without the triplet loss, on the training corpus"
  kind: scores
dnsmos_c_3:
  title: "DNSMOS-C, Table 3: other corpora"
  kind: scores
dnsmos_c_4:
  title: "DNSMOS-C, Table 4: the latent space"
  kind: latent
  note: >-
    R is the multiple correlation of the MOS with two principal components; its interval holds the
    components and their fit fixed. 15-NN accuracy is the paper's "clustering accuracy", and is
    supervised. NMI and ARI score k-means, which sees no labels.
dnsmos_c_figure_3:
  title: "DNSMOS-C, Figure 3: principal components of the embeddings"
  kind: pca
p835:
  title: "DNSMOS P.835: agreement by clip and by suppressor"
  kind: scores
  levels: [utterance, system]
  measures: [lcc, srcc]
  scales: [sig, bak, mos]
  note: >-
    Microsoft's training and test ratings are private, so the paper's own figures cannot be rebuilt.
    These are its measures on public P.835 ratings. LCC is the paper's PCC.
own:
  title: Your own comparison
  kind: scores
  levels: [utterance, system]
