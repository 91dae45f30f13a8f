# The papers' own figures, for the report's scoreboard. See docs/report.md.
papers:
  damos:
    name: DAMOS
    source: "DAMOS: Learning Distortion-Aware Speech Quality Assessment through Explicit Distortion Localization, arXiv 2608.21176v1"
    without_results: Figure 1 is a diagram of the model.
    unstated_splits: [NISQA, PSTN, SOMOS, Tencent]
  dnsmos_c:
    name: DNSMOS-C
    source: "DNSMOS-C: Improving End-to-end Speech Quality Models via Contrastive Learning, arXiv 2606.26903"
    without_results: Table 1 lists the corpora, and Figures 1 and 2 are diagrams.
  p835:
    name: DNSMOS P.835
    source: "DNSMOS P.835: A Non-Intrusive Perceptual Objective Speech Quality Metric to Evaluate Noise Suppressors, by Reddy, Gopal and Cutler (its abstract)"
    without_results: Table 1 lists other methods, and Table 2 the network's layers.

# What DAMOS's partial-distortion set is made of.
partial_set: {speech: LibriSpeech, noise: DNS Challenge noise, count: 15000}

# The model that each row's label stands for.
models:
  LDNet: {model: ldnet}
  NISQA: {model: nisqa}
  SSL-MOS: {model: ssl_mos}
  UTMOS: {model: utmos}
  MOSA-Net+: {model: mosa_net_plus}
  DeePMOS: {model: deepmos}
  DNSMOS Pro: {model: dnsmos_pro, also_called: [DNSMOS Pro (BVCC weights), DNSMOS Pro (NISQA weights)]}
  DNSMOS-C: {model: dnsmos_c}
  Microsoft's weights: {model: dnsmos_p835}
  DAMOS: {model: damos}
  DSLA: {model: damos}
  "DAMOS, predicted mask": {model: damos}
  "DAMOS, zero mask": {model: damos}
  "DAMOS, one mask": {model: damos}
  without FiLM: {model: damos, network: {film: [false]}}
  without LQR: {model: damos, network: {lqr: [false]}}
  without DSLA: {model: damos, network: {layers: [last, 24]}}
  last layer: {model: damos, network: {layers: [last, 24]}}
  mean of layers: {model: damos, network: {layers: [mean]}}
  best layer: {model: damos, also_called: [best earlier layer], network: {layers: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24]}}
  m = 0: {model: damos}
  m = 0.2: {model: damos, network: {modulation_bias: [0.2]}}
  m = 0.4: {model: damos, network: {modulation_bias: [0.4]}}
  m = 0.6: {model: damos, network: {modulation_bias: [0.6]}}
  m = 0.8: {model: damos, network: {modulation_bias: [0.8]}}
  m = 1: {model: damos, network: {modulation_bias: [1]}}
  m = 10: {model: damos, network: {modulation_bias: [10]}}

# Rows that a paper itself quotes. They join our table, under the `paper` profile's corpus names.
quoted:
  damos_3:
    SLL-Conformer:
      pstn: {srcc: 0.825, lcc: 0.822}
      tencent_damos: {srcc: 0.952, lcc: 0.954}
      nisqa_for: {srcc: 0.904, lcc: 0.914}
      nisqa_livetalk: {srcc: 0.759, lcc: 0.778}
      nisqa_p501: {srcc: 0.926, lcc: 0.928}

# Corpora go by the titles that their readers give to a whole release. A row lists every measure on
# the first test corpus, then on the next. A headline is a row, training corpus, test and measure.
exhibits:
  damos_1:
    paper: damos
    place: Table I
    headline: [all, partial-distortion set, partial-distortion set, utterances]
    notes:
      - "earmark's default priors are these counts, so agreement here is by construction."
    blocks:
      - trained_on: partial-distortion set
        tests: [partial-distortion set]
        measures: [utterances]
        rows:
          all: [15000]
          clean: [406]
          A1: [1327]
          A2: [693]
          A3: [871]
          A4: [565]
          A5: [1411]
          B1: [584]
          B2: [281]
          B3: [1620]
          C1: [591]
          C2: [839]
          C3: [274]
          C4: [736]
          C5: [579]
          C6: [1096]
          C7: [288]
          C8: [278]
          C9: [312]
          C10: [256]
          C11: [284]
          C12: [293]
          E: [1416]
  damos_2:
    paper: damos
    place: Table II
    headline: [DAMOS, BVCC, BVCC, SRCC]
    notes:
      - "The paper does not give its baselines' settings. Ours are those of each baseline's own paper."
    blocks:
      - trained_on: BVCC
        tests: [BVCC]
        measures: [MSE, SRCC, LCC, system MSE, system SRCC, system LCC]
        rows:
          LDNet: [0.332, 0.784, 0.788, 0.173, 0.870, 0.876]
          NISQA: [0.380, 0.784, 0.788, 0.201, 0.867, 0.871]
          SSL-MOS: [0.252, 0.870, 0.869, 0.200, 0.928, 0.924]
          UTMOS: [0.408, 0.878, 0.878, 0.247, 0.930, 0.929]
          MOSA-Net+: [0.324, 0.800, 0.801, 0.188, 0.885, 0.882]
          DNSMOS Pro: [0.345, 0.780, 0.784, 0.155, 0.874, 0.880]
          DeePMOS: [0.584, 0.733, 0.739, 0.423, 0.850, 0.852]
          DAMOS: [0.191, 0.885, 0.884, 0.100, 0.931, 0.931]
  damos_3:
    paper: damos
    place: Table III
    headline: [DAMOS, PSTN, PSTN, SRCC]
    notes:
      - "The paper states no splits for these corpora."
    blocks:
      - trained_on: PSTN
        tests: [PSTN]
        measures: [SRCC, LCC]
        rows:
          NISQA: [0.819, 0.818]
          SSL-MOS: [0.816, 0.812]
          MOSA-Net+: [0.816, 0.812]
          DNSMOS Pro: [0.799, 0.797]
          DAMOS: [0.828, 0.829]
      - trained_on: Tencent
        tests: [Tencent]
        measures: [SRCC, LCC]
        rows:
          NISQA: [0.943, 0.946]
          SSL-MOS: [0.959, 0.960]
          MOSA-Net+: [0.936, 0.937]
          DNSMOS Pro: [0.918, 0.923]
          DAMOS: [0.971, 0.972]
      - trained_on: NISQA
        tests: [NISQA FOR, NISQA LIVETALK, NISQA P501]
        measures: [SRCC, LCC]
        rows:
          NISQA: [0.876, 0.891, 0.755, 0.778, 0.907, 0.904]
          SSL-MOS: [0.859, 0.857, 0.674, 0.696, 0.902, 0.895]
          MOSA-Net+: [0.863, 0.863, 0.633, 0.633, 0.876, 0.887]
          DNSMOS Pro: [0.754, 0.760, 0.519, 0.512, 0.864, 0.824]
          DAMOS: [0.924, 0.924, 0.868, 0.881, 0.919, 0.914]
  damos_4:
    paper: damos
    place: Table IV
    headline: [DAMOS, BVCC, TCD-VoIP, SRCC]
    notes:
      - "DAMOS's SRCC on TCD-VoIP is 0.860 in Tables IV and VI, and 0.837 in Table VIII."
      - "DAMOS's mean is 0.746 in Table IV and 0.763 in Table VI, because the second includes BVCC."
    blocks:
      - trained_on: BVCC
        tests: [TCD-VoIP, NISQA P501, NISQA LIVETALK, NISQA FOR, Tencent, PSTN, SOMOS, mean]
        measures: [SRCC]
        rows:
          LDNet: [0.734, 0.611, -0.092, 0.393, 0.328, 0.578, -0.030, 0.360]
          NISQA: [0.561, 0.519, 0.236, 0.359, 0.241, 0.433, 0.111, 0.351]
          SSL-MOS: [0.750, 0.847, 0.680, 0.737, 0.675, 0.736, 0.435, 0.694]
          UTMOS: [0.775, 0.890, 0.792, 0.798, 0.714, 0.749, 0.307, 0.718]
          MOSA-Net+: [0.828, 0.816, 0.629, 0.685, 0.755, 0.736, 0.387, 0.691]
          DNSMOS Pro: [0.554, 0.584, 0.147, 0.275, 0.465, 0.576, 0.055, 0.379]
          DeePMOS: [0.580, 0.659, -0.150, 0.394, 0.532, 0.651, 0.092, 0.394]
          DAMOS: [0.860, 0.856, 0.781, 0.808, 0.742, 0.738, 0.435, 0.746]
  damos_5:
    paper: damos
    place: Table V
    headline: [without FiLM, BVCC, BVCC, SRCC]
    notes:
      - "On BVCC, Table V gives DAMOS an MSE of 0.191 and an LCC of 0.884. Table IX gives 0.194 and 0.885 at m = 0, which is the same model."
    blocks:
      - trained_on: BVCC
        tests: [BVCC]
        measures: [MSE, SRCC, LCC, system MSE, system SRCC, system LCC]
        rows:
          without FiLM: [0.205, 0.877, 0.877, 0.118, 0.924, 0.925]
          without DSLA: [0.252, 0.853, 0.855, 0.119, 0.921, 0.923]
          without LQR: [0.206, 0.876, 0.875, 0.112, 0.925, 0.926]
          DAMOS: [0.191, 0.885, 0.884, 0.100, 0.931, 0.931]
  damos_6:
    paper: damos
    place: Table VI
    headline: [DSLA, BVCC, TCD-VoIP, SRCC]
    notes:
      - "DAMOS's SRCC on TCD-VoIP is 0.860 in Tables IV and VI, and 0.837 in Table VIII."
      - "DAMOS's mean is 0.746 in Table IV and 0.763 in Table VI, because the second includes BVCC."
    blocks:
      - trained_on: BVCC
        tests: [BVCC, TCD-VoIP, NISQA P501, NISQA LIVETALK, NISQA FOR, Tencent, PSTN, SOMOS, mean]
        measures: [SRCC]
        rows:
          last layer: [0.853, 0.735, 0.826, 0.333, 0.480, 0.687, 0.630, 0.380, 0.616]
          best layer: [0.887, 0.851, 0.827, 0.727, 0.767, 0.719, 0.740, 0.405, 0.740]
          mean of layers: [0.876, 0.815, 0.855, 0.759, 0.825, 0.791, 0.742, 0.399, 0.758]
          DSLA: [0.885, 0.860, 0.856, 0.781, 0.808, 0.742, 0.738, 0.435, 0.763]
  damos_7:
    paper: damos
    place: Table VII
    headline: [all, partial-distortion set, partial-distortion set, frame f1]
    notes:
      - "The paper gives clean speech a frame F1 of 0.794, though it has no damaged frame."
      - "EERs are shares here, and percentages in the paper."
    blocks:
      - trained_on: partial-distortion set
        tests: [partial-distortion set]
        measures: [frame eer, frame f1, frame accuracy, frame precision, frame recall, boundary eer, boundary f1, boundary accuracy, boundary precision, boundary recall]
        rows:
          all: [0.1577, 0.807, 0.903, 0.963, 0.695, 0.1361, 0.742, 0.976, 0.887, 0.638]
          clean: [0.2233, 0.794, 0.911, 0.978, 0.668, 0.1756, 0.756, 0.979, 0.954, 0.626]
          A1: [0.1640, 0.819, 0.906, 0.976, 0.705, 0.1274, 0.762, 0.979, 0.909, 0.656]
          A2: [0.1457, 0.775, 0.894, 0.965, 0.648, 0.1635, 0.683, 0.972, 0.835, 0.578]
          A3: [0.1287, 0.838, 0.920, 0.944, 0.753, 0.1279, 0.802, 0.981, 0.934, 0.703]
          A4: [0.1927, 0.767, 0.897, 0.953, 0.642, 0.0947, 0.793, 0.983, 0.873, 0.727]
          A5: [0.1723, 0.798, 0.901, 0.939, 0.694, 0.1689, 0.681, 0.970, 0.866, 0.561]
          B1: [0.1541, 0.817, 0.909, 0.975, 0.703, 0.1510, 0.757, 0.976, 0.944, 0.632]
          B2: [0.0980, 0.857, 0.925, 0.981, 0.760, 0.1167, 0.694, 0.967, 0.797, 0.615]
          B3: [0.1777, 0.779, 0.890, 0.961, 0.655, 0.1376, 0.719, 0.974, 0.902, 0.598]
          C1: [0.1197, 0.867, 0.925, 0.944, 0.802, 0.1141, 0.772, 0.975, 0.865, 0.697]
          C2: [0.1368, 0.838, 0.918, 0.965, 0.741, 0.1433, 0.717, 0.970, 0.841, 0.624]
          C3: [0.1264, 0.805, 0.912, 0.969, 0.688, 0.1262, 0.769, 0.976, 0.893, 0.676]
          C4: [0.1161, 0.852, 0.919, 0.976, 0.755, 0.1439, 0.753, 0.974, 0.902, 0.646]
          C5: [0.2012, 0.760, 0.885, 0.960, 0.628, 0.1192, 0.770, 0.980, 0.874, 0.689]
          C6: [0.1519, 0.809, 0.890, 0.949, 0.705, 0.1350, 0.747, 0.975, 0.884, 0.647]
          C7: [0.1306, 0.815, 0.927, 0.952, 0.712, 0.1101, 0.781, 0.982, 0.904, 0.688]
          C8: [0.1350, 0.865, 0.926, 0.992, 0.767, 0.1348, 0.792, 0.981, 0.864, 0.731]
          C9: [0.0956, 0.899, 0.944, 0.984, 0.827, 0.0968, 0.770, 0.976, 0.827, 0.720]
          C10: [0.1041, 0.791, 0.900, 0.963, 0.671, 0.1327, 0.743, 0.974, 0.899, 0.633]
          C11: [0.2122, 0.727, 0.868, 0.966, 0.583, 0.1717, 0.699, 0.973, 0.891, 0.576]
          C12: [0.1270, 0.869, 0.940, 0.974, 0.785, 0.1205, 0.802, 0.982, 0.949, 0.694]
          E: [0.1755, 0.776, 0.883, 0.976, 0.643, 0.1211, 0.744, 0.976, 0.886, 0.641]
  damos_8:
    paper: damos
    place: Table VIII
    headline: ["DAMOS, zero mask", BVCC, TCD-VoIP, SRCC]
    notes:
      - "DAMOS's SRCC on TCD-VoIP is 0.860 in Tables IV and VI, and 0.837 in Table VIII."
      - "On BVCC a mask of zeros does almost as well as the predicted one: SRCC 0.884 against 0.885."
    blocks:
      - trained_on: BVCC
        tests: [BVCC, TCD-VoIP]
        measures: [MSE, SRCC, LCC]
        rows:
          "DAMOS, predicted mask": [0.191, 0.885, 0.884, 0.300, 0.837, 0.858]
          "DAMOS, zero mask": [0.191, 0.884, 0.884, 0.304, 0.829, 0.858]
          "DAMOS, one mask": [0.227, 0.870, 0.872, 0.374, 0.818, 0.845]
  damos_9:
    paper: damos
    place: Table IX
    headline: [m = 10, BVCC, BVCC, SRCC]
    notes:
      - "On BVCC, Table V gives DAMOS an MSE of 0.191 and an LCC of 0.884. Table IX gives 0.194 and 0.885 at m = 0, which is the same model."
    blocks:
      - trained_on: BVCC
        tests: [BVCC]
        measures: [MSE, SRCC, LCC, system MSE, system SRCC, system LCC]
        rows:
          m = 0: [0.194, 0.885, 0.885, 0.100, 0.931, 0.931]
          m = 0.2: [0.194, 0.883, 0.882, 0.103, 0.929, 0.930]
          m = 0.4: [0.199, 0.881, 0.881, 0.112, 0.929, 0.930]
          m = 0.6: [0.202, 0.881, 0.880, 0.111, 0.929, 0.930]
          m = 0.8: [0.203, 0.880, 0.879, 0.113, 0.928, 0.930]
          m = 1: [0.204, 0.880, 0.879, 0.112, 0.929, 0.930]
          m = 10: [0.231, 0.862, 0.859, 0.119, 0.921, 0.923]
  damos_figure_2:
    paper: damos
    place: Figure 2
    headline: [DAMOS, BVCC, BVCC, layer 1]
    finding: The early layers and the last weigh most.
    blocks:
      - trained_on: BVCC
        tests: [BVCC]
        measures: [layer 1]
        rows:
          DAMOS: [null]
  dnsmos_c_2:
    paper: dnsmos_c
    place: Table 2
    headline: [DNSMOS-C, BVCC, BVCC, SRCC]
    seeds: 10
    blocks:
      - trained_on: BVCC
        tests: [BVCC]
        measures: [MSE, LCC, SRCC]
        rows:
          DNSMOS Pro: [0.338, 0.791, 0.788]
          DNSMOS-C: [0.315, 0.803, 0.801]
        deviations:
          DNSMOS Pro: [0.035, 0.016, 0.017]
          DNSMOS-C: [0.022, 0.011, 0.011]
      - trained_on: NISQA SIM
        tests: [NISQA SIM]
        measures: [MSE, LCC, SRCC]
        rows:
          DNSMOS Pro: [0.394, 0.866, 0.864]
          DNSMOS-C: [0.424, 0.868, 0.868]
        deviations:
          DNSMOS Pro: [0.076, 0.008, 0.006]
          DNSMOS-C: [0.068, 0.005, 0.004]
      - trained_on: Tencent
        tests: [Tencent]
        measures: [MSE, LCC, SRCC]
        rows:
          DNSMOS Pro: [0.282, 0.917, 0.920]
          DNSMOS-C: [0.259, 0.921, 0.925]
        deviations:
          DNSMOS Pro: [0.046, 0.008, 0.007]
          DNSMOS-C: [0.032, 0.005, 0.003]
  dnsmos_c_3:
    paper: dnsmos_c
    place: Table 3
    headline: [DNSMOS-C, NISQA SIM, NISQA FOR, SRCC]
    seeds: 10
    notes:
      - "The text has DNSMOS-C varying less over seeds on every measure. In this table its LCC on FOR, and its LCC and SRCC on P501, vary more."
    blocks:
      - trained_on: NISQA SIM
        tests: [NISQA LIVETALK, NISQA FOR, NISQA P501]
        measures: [MSE, LCC, SRCC]
        rows:
          DNSMOS Pro: [1.163, 0.535, 0.546, 0.657, 0.763, 0.758, 0.935, 0.820, 0.853]
          DNSMOS-C: [1.234, 0.535, 0.547, 0.686, 0.787, 0.784, 0.994, 0.825, 0.859]
        deviations:
          DNSMOS Pro: [0.165, 0.043, 0.040, 0.144, 0.026, 0.030, 0.208, 0.011, 0.010]
          DNSMOS-C: [0.154, 0.025, 0.026, 0.135, 0.027, 0.026, 0.138, 0.024, 0.021]
  dnsmos_c_4:
    paper: dnsmos_c
    place: Table 4
    headline: [DNSMOS-C, NISQA SIM, TCD-VoIP, R]
    seeds: 10
    notes:
      - "Accuracies are shares here, and percentages in the paper."
    blocks:
      - trained_on: BVCC
        tests: [TCD-VoIP]
        measures: [R, LCC]
        digits: 2
        rows:
          DNSMOS Pro: [0.19, 0.49]
          DNSMOS-C: [0.36, 0.53]
        deviations:
          DNSMOS Pro: [0.08, 0.07]
          DNSMOS-C: [0.05, 0.07]
      - trained_on: BVCC
        tests: [ESC-50, LibriAugmented1600]
        measures: [15-NN accuracy]
        rows:
          DNSMOS Pro: [0.417, 0.804]
          DNSMOS-C: [0.457, 0.790]
        deviations:
          DNSMOS Pro: [0.023, 0.021]
          DNSMOS-C: [0.021, 0.008]
      - trained_on: NISQA SIM
        tests: [TCD-VoIP]
        measures: [R, LCC]
        digits: 2
        rows:
          DNSMOS Pro: [0.40, 0.68]
          DNSMOS-C: [0.51, 0.69]
        deviations:
          DNSMOS Pro: [0.08, 0.02]
          DNSMOS-C: [0.05, 0.02]
      - trained_on: NISQA SIM
        tests: [ESC-50, LibriAugmented1600]
        measures: [15-NN accuracy]
        rows:
          DNSMOS Pro: [0.480, 0.859]
          DNSMOS-C: [0.497, 0.854]
        deviations:
          DNSMOS Pro: [0.023, 0.007]
          DNSMOS-C: [0.013, 0.006]
      - trained_on: Tencent
        tests: [TCD-VoIP]
        measures: [R, LCC]
        digits: 2
        rows:
          DNSMOS Pro: [0.45, 0.52]
          DNSMOS-C: [0.49, 0.53]
        deviations:
          DNSMOS Pro: [0.04, 0.04]
          DNSMOS-C: [0.05, 0.07]
      - trained_on: Tencent
        tests: [ESC-50, LibriAugmented1600]
        measures: [15-NN accuracy]
        rows:
          DNSMOS Pro: [0.485, 0.819]
          DNSMOS-C: [0.503, 0.795]
        deviations:
          DNSMOS Pro: [0.023, 0.014]
          DNSMOS-C: [0.016, 0.017]
  dnsmos_c_figure_3:
    paper: dnsmos_c
    place: Figure 3
    headline: [DNSMOS-C, NISQA SIM, TCD-VoIP, R]
    finding: With the triplet loss, PC1 follows the MOS more closely.
    blocks:
      - trained_on: NISQA SIM
        tests: [TCD-VoIP]
        measures: [R]
        rows:
          DNSMOS-C: [null]
  p835:
    paper: p835
    place: Results
    headline: [Microsoft's weights, Microsoft's private ratings, Microsoft's private test set, system OVRL LCC]
    notes:
      - "These are the abstract's figures, over 17 suppressors. The paper's SRCC and clip-level figures are not recorded here."
    blocks:
      - trained_on: Microsoft's private ratings
        tests: [Microsoft's private test set]
        measures: [system SIG LCC, system BAK LCC, system OVRL LCC]
        digits: 2
        rows:
          Microsoft's weights: [0.94, 0.98, 0.98]
