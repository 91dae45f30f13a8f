# Real speech and real listeners' ratings, at a size that a laptop can train.
# A model's settings are its paper's, except for those listed. See docs/parameters.md.
profile: small

downloads: {}

corpora:
  librispeech: {reader: librispeech, path: corpora/LibriSpeech, subset: true}
  noise: {reader: folder, path: corpora/noise, licence: "CC0, CC BY and public domain, by file", restricted: false}
  rooms: {reader: folder, path: corpora/rir, licence: MIT, restricted: false}
  brspeechmos: {reader: brspeechmos, path: corpora/BRSpeechMOS}
  tcd_voip: {reader: tcd_voip, path: corpora/TCD-VOIP}
  esc50: {reader: esc50, path: corpora/ESC-50, subset: true}
  vmc24: {reader: vmc24_track3, path: corpora/VMC24-track3, split: ours}
  vmc24_all: {reader: vmc24_track3, path: corpora/VMC24-track3, split: test}

# Your own audio and ratings: see docs/own-corpus.md.
own_corpora: {}

generated: {}

augmented:
  libriaugmented: {speech: librispeech, noise: noise, count: 320, seed: 1}

proxy_rated: {}

splitting: {seed: 0, train: 8, val: 1, test: 1}

sets:
  partial: {speech: librispeech, noise: noise, rooms: rooms, count: 15000, seed: 1}

localizers:
  bam:
    model: bam
    set: partial
    start_from: none
    seed: 1
    network: {encoder: {name: compact, width: 128}, intra_channels: 2}
    training:
      optimizer: muon
      learning_rate: 0.004
      weight_decay: 0.05
      schedule: linear
      epochs: 6
      batch_size: 32
      validate_every: 3

diagnosers: {}

runs:
  dnsmos_pro: &cnn
    model: dnsmos_pro
    corpus: brspeechmos
    localizer: none
    seed: [1, 2, 3]
    training: &cnn_recipe
      learning_rate: 0.002
      schedule: cosine
      epochs: 8
      validate_every: 2
      batch_size: 16
      crop: {seconds: 2, anchor: random}
  dnsmos_c: {<<: *cnn, model: dnsmos_c}
  damos: &damos
    model: damos
    corpus: brspeechmos
    localizer: bam
    seed: [1, 2, 3]
    network: &early
      <<: &whisper
        encoder: {name: openai/whisper-small, revision: 973afd24965f72e36ca33b3055d56a652f456b4d, frozen: true}
        pooled_steps: 8
        standardize: true
      first_layers: 2
    training: &damos_recipe
      learning_rate: 0.002
      weight_decay: 0.003
      schedule: cosine
      epochs: 15
      validate_every: 5
      select_by: lcc
      batch_size: 32
      remove_listener_bias: true
      crop: {seconds: 0.64}
      window: {seconds: 20, anchor: all}
  no_film: {<<: *damos, seed: 1, localizer: none, network: {<<: *early, film: false}}
  no_dsla: {<<: *damos, seed: 1, network: {<<: *early, layers: last}}
  no_lqr: {<<: *damos, seed: 1, network: {<<: *early, lqr: false}}
  m_10: {<<: *damos, seed: 1, network: {<<: *early, modulation_bias: 10}}
  # Table VI and Figure 2 are about the whole encoder.
  all_layers: {<<: *damos, seed: 1, network: *whisper}
  last_layer: {<<: *damos, seed: 1, network: {<<: *whisper, layers: last}}
  mean_layers: {<<: *damos, seed: 1, network: {<<: *whisper, layers: mean}}
  layer_2: {<<: *damos, seed: 1, network: {<<: *whisper, layers: 2}}
  layer_8: {<<: *damos, seed: 1, network: {<<: *whisper, layers: 8}}
  ssl_mos: &baseline
    model: ssl_mos
    corpus: brspeechmos
    localizer: none
    seed: 1
    network: *whisper
    training: &ssl_recipe {optimizer: adam, learning_rate: 0.002, schedule: cosine, epochs: 10, batch_size: 32, crop: {seconds: 8}}
  utmos:
    <<: *baseline
    model: utmos
    network: {<<: *whisper, hidden: 128}
    training: {learning_rate: 0.001, epochs: 4, epoch_updates: 120, batch_size: 32, accumulate: 1, max_pitch_cents: 0, max_tempo_change: 0, crop: {seconds: 4, anchor: random, pad: repeat}, select_by: lcc}
  ldnet:
    <<: *baseline
    model: ldnet
    network: {log_magnitude: true}
    training: {optimizer: adam, epsilon: 1.0e-8, learning_rate: 0.002, schedule: cosine, epochs: 2, epoch_updates: 220, batch_size: 16, accumulate: 1, mixed_precision: false, crop: &short {seconds: 0.96, pad: repeat}, window: &centre {seconds: 4, anchor: centre, pad: repeat}}
  nisqa: &nisqa
    <<: *baseline
    model: nisqa
    network: {}
    training: &nisqa_recipe {schedule: cosine, epochs: 6, validate_every: 3, batch_size: 16, crop: *short, window: *centre}
  deepmos:
    <<: *baseline
    model: deepmos
    network: {log_magnitude: true, channels: 8}
    training: {learning_rate: 0.001, schedule: cosine, epochs: 3, batch_size: 16, crop: *short, window: *centre}
  mosa_net_plus: &mosa
    <<: *baseline
    model: mosa_net_plus
    network: {<<: *whisper, log_magnitude: true, channels: 4, dropout: 0}
    training: &mosa_recipe {learning_rate: 0.001, schedule: cosine, epochs: 4, validate_every: 2, batch_size: 16, crop: *short, window: *centre}
  # Table III. One pass over this corpus is only a few updates, so an epoch is given more.
  nisqa_on_vmc24: {<<: *nisqa, corpus: vmc24, training: {<<: *nisqa_recipe, epoch_updates: 40}}
  ssl_mos_on_vmc24: {<<: *baseline, corpus: vmc24, training: {<<: *ssl_recipe, epoch_updates: 30}}
  mosa_net_plus_on_vmc24: {<<: *mosa, corpus: vmc24, training: {<<: *mosa_recipe, epoch_updates: 60}}
  dnsmos_pro_on_vmc24: {<<: *cnn, corpus: vmc24, training: {<<: *cnn_recipe, epoch_updates: 25}}
  damos_on_vmc24: {<<: *damos, corpus: vmc24, training: {<<: *damos_recipe, epoch_updates: 20}}
  p835:
    model: dnsmos_p835
    corpus: vmc24
    localizer: none
    seed: 1
    network: {start_from: microsoft, freeze_first_stage: true}
    training: {learning_rate: 0.0003, schedule: cosine, epochs: 6, validate_every: 2, accumulate: 1, crop: {seconds: 3}, window: {pad: zeros}}

published:
  pro_bvcc: {path: corpora/dnsmos-pro/BVCC.safetensors, trained_on: BVCC, licence: MIT}
  pro_nisqa: {path: corpora/dnsmos-pro/NISQA.safetensors, trained_on: NISQA, licence: MIT}

evaluation:
  corpora: [tcd_voip]

tables: [damos_1, damos_2, damos_3, damos_4, damos_5, damos_6, damos_7, damos_8, damos_9, damos_figure_2, dnsmos_c_2, dnsmos_c_3, dnsmos_c_4, dnsmos_c_figure_3, p835]

table_contents:
  damos_1: {rows: {partial: Partial-distortion set}}
  damos_2:
    rows: &compared {ldnet: LDNet, nisqa: NISQA, ssl_mos: SSL-MOS, utmos: UTMOS, mosa_net_plus: MOSA-Net+, dnsmos_pro: DNSMOS Pro, deepmos: DeePMOS, damos: DAMOS}
    tests: &own {brspeechmos: all}
  damos_3:
    rows: {nisqa_on_vmc24: NISQA, ssl_mos_on_vmc24: SSL-MOS, mosa_net_plus_on_vmc24: MOSA-Net+, dnsmos_pro_on_vmc24: DNSMOS Pro, damos_on_vmc24: DAMOS}
    tests: {vmc24: vmc24}
  damos_4: {rows: *compared, tests: &others {tcd_voip: all, vmc24_all: all}}
  damos_5: {rows: {no_film: without FiLM, no_dsla: without DSLA, no_lqr: without LQR, damos: DAMOS}, tests: *own}
  damos_6:
    rows: {last_layer: last layer, layer_2: best layer, layer_8: best layer, mean_layers: mean of layers, all_layers: DSLA}
    tests: &both {brspeechmos: all, tcd_voip: all}
  damos_7: {rows: {bam: BAM}, tests: {partial: all}}
  damos_8: {rows: {damos: DAMOS}, tests: *both}
  damos_9: {rows: {m_10: m = 10, damos: m = 0}, tests: *own}
  damos_figure_2: {rows: {all_layers: DAMOS}, tests: {brspeechmos: all, tcd_voip: all, vmc24_all: all}}
  dnsmos_c_2: {rows: &pair {dnsmos_pro: DNSMOS Pro, dnsmos_c: DNSMOS-C}, tests: *own}
  dnsmos_c_3: {rows: *pair, tests: *others}
  dnsmos_c_4:
    rows: {dnsmos_pro: DNSMOS Pro, dnsmos_c: DNSMOS-C, pro_bvcc: DNSMOS Pro (BVCC weights), pro_nisqa: DNSMOS Pro (NISQA weights)}
    tests: {tcd_voip: all, esc50: brspeechmos, libriaugmented: brspeechmos}
  dnsmos_c_figure_3: {rows: *pair, tests: {tcd_voip: all}}
  p835: {rows: {dnsmos-p835: Microsoft's weights, p835: fine-tuned}, tests: {vmc24_all: published, vmc24: all}}
