profile: toy
threads: 1
downloads: {}
own_corpora: {}
augmented: {}
corpora:
  mine: {reader: folder, path: my speech, licence: CC0, group: '^(s\d+)/'}
generated:
  noise: {generator: noise, count: 4}
proxy_rated:
  proxy:
    {speech: mine, noise: noise, rooms: none, count: 40, priors: {crop_seconds: 2, full_share: 1, only: [B1, B3, C2, C4]}}
splitting: {}
sets:
  plain: {speech: mine, noise: noise, rooms: none, count: 40, priors: {crop_seconds: 3, only: [clean, B1, B3, C6]}}
  hum:
    speech: mine
    noise: none
    rooms: none
    count: 30
    priors: {crop_seconds: 3, only: [hum], classes: {hum: {weight: 1, plugin: "hum.py:Hum", snr_db: 0}}}
localizers:
  base:
    model: bam
    set: plain
    start_from: none
    network: {encoder: {name: compact, width: 16, layers: 2}, intra_channels: 1}
    training: &quick {learning_rate: 0.01, epochs: 8, select_by: f1, crop: {seconds: 1.6}}
  tuned: {model: bam, set: hum, start_from: base, training: *quick}
diagnosers: {}

runs:
  contrastive:
    model: dnsmos_c
    corpus: proxy
    localizer: none
    training: {learning_rate: 0.001, epochs: 1, crop: {seconds: 0.5}, window: {seconds: 0.5}}
  guided:
    model: damos
    corpus: proxy
    localizer: base
    network: {encoder: {name: encoder, frozen: true}, pooled_steps: 2}
    training: {epochs: 2, crop: {seconds: 1.6}, window: {seconds: 1.6}}
published: {}
evaluation: {corpora: [proxy]}
tables: [damos_8]
table_contents:
  damos_8: {rows: {guided: DAMOS}, tests: {proxy: all}}
