profile: cluster
threads: 1
downloads: {}
corpora:
  speech: {reader: folder, path: speech, licence: CC0, group: '^(s\d+)/'}
own_corpora:
  rated: {audio: speech, ratings: ratings.csv}
generated: {}
augmented: {}
proxy_rated: {}
splitting: {}
sets:
  many: {speech: speech, noise: none, rooms: none, count: 510, priors: {crop_seconds: 3, only: [clean, B1]}}
localizers: {}
diagnosers: {}
runs:
  mine: {model: "pausing.py:Pausing", corpus: rated, localizer: none}
published: {}
evaluation: {corpora: []}
tables: []
table_contents: {}
