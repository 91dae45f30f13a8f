# The papers' corpora and settings. It needs GPUs; `earmark corpora` lists what it downloads.
# A model's settings are its paper's, except for those listed. See docs/parameters.md.
profile: paper

downloads:
  librispeech: {source: librispeech, archives: [train-clean-100.tar.gz]}
  librispeech_test: {source: librispeech, archives: [test-clean.tar.gz]}
  dns_noise: {source: dns_noise}
  openslr28: {source: openslr28}
  bvcc: {source: bvcc}
  nisqa: {source: nisqa}
  tencent: {source: tencent}
  pstn: {source: pstn}
  somos: {source: somos}
  tcd_voip: {source: tcd_voip}
  esc50: {source: esc50}
  vmc24: {source: vmc24_track3}
  chime7_udase: {source: chime7_udase}

corpora:
  librispeech: {reader: librispeech, path: downloads/librispeech, parts: [train-clean-100]}
  librispeech_test: {reader: librispeech, path: downloads/librispeech_test, parts: [test-clean]}
  noise: {reader: dns, path: downloads/dns_noise, part: noise}
  rooms: {reader: openslr28, path: downloads/openslr28, part: measured}
  bvcc: {reader: bvcc, path: downloads/bvcc}
  nisqa_sim: {reader: nisqa, path: downloads/nisqa, split: sim}
  nisqa_damos: {reader: nisqa, path: downloads/nisqa, split: damos}
  nisqa_for: {reader: nisqa, path: downloads/nisqa, split: for}
  nisqa_p501: {reader: nisqa, path: downloads/nisqa, split: p501}
  nisqa_livetalk: {reader: nisqa, path: downloads/nisqa, split: livetalk}
  tencent: {reader: tencent, path: downloads/tencent, split: dnsmos_c}
  tencent_damos: {reader: tencent, path: downloads/tencent, split: damos}
  pstn: {reader: pstn, path: downloads/pstn}
  somos: {reader: somos, path: downloads/somos}
  tcd_voip: {reader: tcd_voip, path: downloads/tcd_voip}
  esc50: {reader: esc50, path: downloads/esc50}
  vmc24: {reader: vmc24_track3, path: downloads/vmc24, split: ours}
  vmc24_all: {reader: vmc24_track3, path: downloads/vmc24, split: test}
  chime7_udase: {reader: chime7_udase, path: downloads/chime7_udase}

# Your own audio and ratings: see docs/own-corpus.md.
own_corpora: {}

generated: {}

augmented:
  libriaugmented: {speech: librispeech_test, noise: noise, count: 1600, seed: 1}

proxy_rated: {}

splitting: {seed: 0, train: 8, val: 1, test: 1}

sets:
  partial: {speech: librispeech, noise: noise, rooms: rooms, count: 15000, seed: 1}

localizers:
  bam: {model: bam, set: partial, start_from: none, seed: 1}

diagnosers: {}

runs:
  damos: &damos {model: damos, corpus: bvcc, localizer: bam, seed: 1}
  dnsmos_pro: &plain {model: dnsmos_pro, corpus: bvcc, localizer: none, seed: 1}
  ldnet: {<<: *plain, model: ldnet}
  nisqa: {<<: *plain, model: nisqa}
  ssl_mos: {<<: *plain, model: ssl_mos}
  utmos: {<<: *plain, model: utmos}
  mosa_net_plus: {<<: *plain, model: mosa_net_plus}
  deepmos: {<<: *plain, model: deepmos}
  # DAMOS, Table III
  nisqa_on_pstn: {<<: *plain, model: nisqa, corpus: pstn}
  ssl_mos_on_pstn: {<<: *plain, model: ssl_mos, corpus: pstn}
  mosa_net_plus_on_pstn: {<<: *plain, model: mosa_net_plus, corpus: pstn}
  dnsmos_pro_on_pstn: {<<: *plain, model: dnsmos_pro, corpus: pstn}
  damos_on_pstn: {<<: *damos, corpus: pstn}
  nisqa_on_tencent: {<<: *plain, model: nisqa, corpus: tencent_damos}
  ssl_mos_on_tencent: {<<: *plain, model: ssl_mos, corpus: tencent_damos}
  mosa_net_plus_on_tencent: {<<: *plain, model: mosa_net_plus, corpus: tencent_damos}
  dnsmos_pro_on_tencent: {<<: *plain, model: dnsmos_pro, corpus: tencent_damos}
  damos_on_tencent: {<<: *damos, corpus: tencent_damos}
  nisqa_on_nisqa: {<<: *plain, model: nisqa, corpus: nisqa_damos}
  ssl_mos_on_nisqa: {<<: *plain, model: ssl_mos, corpus: nisqa_damos}
  mosa_net_plus_on_nisqa: {<<: *plain, model: mosa_net_plus, corpus: nisqa_damos}
  dnsmos_pro_on_nisqa: {<<: *plain, model: dnsmos_pro, corpus: nisqa_damos}
  damos_on_nisqa: {<<: *damos, corpus: nisqa_damos}
  # DAMOS, Tables V, VI and IX
  no_film: {<<: *damos, localizer: none, network: {film: false}}
  no_lqr: {<<: *damos, network: {lqr: false}}
  mean_layers: {<<: *damos, network: {layers: mean}}
  layer_1: {<<: *damos, network: {layers: 1}}
  layer_2: {<<: *damos, network: {layers: 2}}
  layer_3: {<<: *damos, network: {layers: 3}}
  layer_4: {<<: *damos, network: {layers: 4}}
  layer_5: {<<: *damos, network: {layers: 5}}
  layer_6: {<<: *damos, network: {layers: 6}}
  layer_7: {<<: *damos, network: {layers: 7}}
  layer_8: {<<: *damos, network: {layers: 8}}
  layer_9: {<<: *damos, network: {layers: 9}}
  layer_10: {<<: *damos, network: {layers: 10}}
  layer_11: {<<: *damos, network: {layers: 11}}
  layer_12: {<<: *damos, network: {layers: 12}}
  layer_13: {<<: *damos, network: {layers: 13}}
  layer_14: {<<: *damos, network: {layers: 14}}
  layer_15: {<<: *damos, network: {layers: 15}}
  layer_16: {<<: *damos, network: {layers: 16}}
  layer_17: {<<: *damos, network: {layers: 17}}
  layer_18: {<<: *damos, network: {layers: 18}}
  layer_19: {<<: *damos, network: {layers: 19}}
  layer_20: {<<: *damos, network: {layers: 20}}
  layer_21: {<<: *damos, network: {layers: 21}}
  layer_22: {<<: *damos, network: {layers: 22}}
  layer_23: {<<: *damos, network: {layers: 23}}
  layer_24: {<<: *damos, network: {layers: 24}}
  m_0_2: {<<: *damos, network: {modulation_bias: 0.2}}
  m_0_4: {<<: *damos, network: {modulation_bias: 0.4}}
  m_0_6: {<<: *damos, network: {modulation_bias: 0.6}}
  m_0_8: {<<: *damos, network: {modulation_bias: 0.8}}
  m_1: {<<: *damos, network: {modulation_bias: 1}}
  m_10: {<<: *damos, network: {modulation_bias: 10}}
  # DNSMOS-C. The first seed of DNSMOS Pro on BVCC is the run dnsmos_pro.
  pro_bvcc: {<<: *plain, seed: [2, 3, 4, 5, 6, 7, 8, 9, 10]}
  c_bvcc: &ten {<<: *plain, model: dnsmos_c, seed: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
  pro_nisqa: {<<: *ten, model: dnsmos_pro, corpus: nisqa_sim}
  c_nisqa: {<<: *ten, corpus: nisqa_sim}
  pro_tencent: {<<: *ten, model: dnsmos_pro, corpus: tencent}
  c_tencent: {<<: *ten, corpus: tencent}
  # DNSMOS P.835
  p835_scratch: &p835 {<<: *plain, model: dnsmos_p835, corpus: vmc24}
  p835_tuned: {<<: *p835, network: {start_from: microsoft}}

published: {}

evaluation:
  corpora: []

tables: [damos_1, damos_2, damos_3, damos_4, damos_5, damos_6, damos_7, damos_8, damos_9, damos_figure_2, dnsmos_c_2, dnsmos_c_3, dnsmos_c_4, dnsmos_c_figure_3, p835]

table_contents:
  damos_1: {rows: {partial: Partial-distortion set}}
  damos_2:
    rows: &compared {ldnet: LDNet, nisqa: NISQA, ssl_mos: SSL-MOS, utmos: UTMOS, mosa_net_plus: MOSA-Net+, dnsmos_pro: DNSMOS Pro, deepmos: DeePMOS, damos: DAMOS}
    tests: &bvcc {bvcc: all}
  damos_3:
    rows: {
      nisqa_on_pstn: NISQA, ssl_mos_on_pstn: SSL-MOS, mosa_net_plus_on_pstn: MOSA-Net+, dnsmos_pro_on_pstn: DNSMOS Pro, damos_on_pstn: DAMOS,
      nisqa_on_tencent: NISQA, ssl_mos_on_tencent: SSL-MOS, mosa_net_plus_on_tencent: MOSA-Net+, dnsmos_pro_on_tencent: DNSMOS Pro, damos_on_tencent: DAMOS,
      nisqa_on_nisqa: NISQA, ssl_mos_on_nisqa: SSL-MOS, mosa_net_plus_on_nisqa: MOSA-Net+, dnsmos_pro_on_nisqa: DNSMOS Pro, damos_on_nisqa: DAMOS,
      }
    tests: {pstn: pstn, tencent_damos: tencent_damos, nisqa_for: nisqa_damos, nisqa_livetalk: nisqa_damos, nisqa_p501: nisqa_damos}
  damos_4:
    rows: *compared
    tests: {tcd_voip: all, nisqa_p501: all, nisqa_livetalk: all, nisqa_for: all, tencent_damos: all, pstn: all, somos: all}
  damos_5: {rows: {no_film: without FiLM, layer_24: without DSLA, no_lqr: without LQR, damos: DAMOS}, tests: *bvcc}
  damos_6:
    rows: {
      layer_24: last layer, layer_1: best earlier layer, layer_2: best earlier layer, layer_3: best earlier layer,
      layer_4: best earlier layer, layer_5: best earlier layer, layer_6: best earlier layer, layer_7: best earlier layer,
      layer_8: best earlier layer, layer_9: best earlier layer, layer_10: best earlier layer, layer_11: best earlier layer,
      layer_12: best earlier layer, layer_13: best earlier layer, layer_14: best earlier layer, layer_15: best earlier layer,
      layer_16: best earlier layer, layer_17: best earlier layer, layer_18: best earlier layer, layer_19: best earlier layer,
      layer_20: best earlier layer, layer_21: best earlier layer, layer_22: best earlier layer, layer_23: best earlier layer,
      mean_layers: mean of layers, damos: DSLA,
      }
    tests: &eight {bvcc: all, tcd_voip: all, nisqa_p501: all, nisqa_livetalk: all, nisqa_for: all, tencent_damos: all, pstn: all, somos: all}
  damos_7: {rows: {bam: BAM}, tests: {partial: all}}
  damos_8: {rows: {damos: DAMOS}, tests: {bvcc: all, tcd_voip: all}}
  damos_9:
    rows: {m_10: m = 10, m_1: m = 1, m_0_8: m = 0.8, m_0_6: m = 0.6, m_0_4: m = 0.4, m_0_2: m = 0.2, damos: m = 0}
    tests: *bvcc
  damos_figure_2: {rows: {damos: DAMOS}, tests: *eight}
  dnsmos_c_2:
    rows: &pairs {dnsmos_pro: DNSMOS Pro, pro_bvcc: DNSMOS Pro, c_bvcc: DNSMOS-C, pro_nisqa: DNSMOS Pro, c_nisqa: DNSMOS-C, pro_tencent: DNSMOS Pro, c_tencent: DNSMOS-C}
    tests: {bvcc: bvcc, nisqa_sim: nisqa_sim, tencent: tencent}
  dnsmos_c_3:
    rows: &pair {pro_nisqa: DNSMOS Pro, c_nisqa: DNSMOS-C}
    tests: {nisqa_livetalk: all, nisqa_for: all, nisqa_p501: all}
  dnsmos_c_4: {rows: *pairs, tests: {tcd_voip: all, esc50: all, libriaugmented: all}}
  dnsmos_c_figure_3: {rows: *pair, tests: {tcd_voip: all}}
  p835:
    rows: {dnsmos-p835: Microsoft's weights, p835_scratch: from scratch, p835_tuned: fine-tuned}
    tests: {chime7_udase: all, vmc24_all: published, vmc24: all}
