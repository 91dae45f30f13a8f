# Laid over toy.yaml: every other model, and every kind of table.
diagnosers: {}

runs:
  nisqa: &brief
    model: nisqa
    corpus: proxy
    localizer: none
    training: {epochs: 1, epoch_updates: 2, batch_size: 4, select_by: mse, crop: {seconds: 0.5}, window: {seconds: 0.5, anchor: centre}}
  ssl_mos: {<<: *brief, model: ssl_mos, network: &frozen {encoder: {name: encoder, frozen: true}, pooled_steps: 2}}
  utmos: {<<: *brief, model: utmos, network: {<<: *frozen, hidden: 8}}
  mosa_net_plus: {<<: *brief, model: mosa_net_plus, network: {<<: *frozen, channels: 2}}
  ldnet: {<<: *brief, model: ldnet, network: {blocks: 2}}
  deepmos: {<<: *brief, model: deepmos, network: {channels: 2}}
  mine: {<<: *brief, model: "my_model.py:MyModel", seed: [1, 2]}
  p835: {<<: *brief, model: dnsmos_p835, corpus: p835, network: {start_from: microsoft, freeze_first_stage: true}}
tables: [damos_1, damos_2, damos_7, damos_figure_2, dnsmos_c_4, p835]
table_contents:
  damos_1: {rows: {plain: Plain}}
  damos_2:
    rows: {nisqa: NISQA, ssl_mos: SSL-MOS, utmos: UTMOS, mosa_net_plus: MOSA-Net+, ldnet: LDNet, deepmos: DeePMOS, mine: =<mine>}
    tests: {proxy: all}
  damos_7: {rows: {base: BAM}, tests: {plain: all}}
  damos_figure_2: {rows: {guided: DAMOS}, tests: {proxy: all}}
  dnsmos_c_4: {rows: {contrastive: DNSMOS-C}, tests: {proxy: all, classes: all}}
  p835: {rows: {p835: tuned}, tests: {p835: all}}
