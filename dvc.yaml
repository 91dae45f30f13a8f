# The whole graph. Each stage lists exactly the code that it imports, so an edit reruns no more than
# it must; tests/stages/test_deps.py holds these lists against the imports.
# An output that may hold restricted audio has `push: false`; the share stages offer the open ones.
# `meta` tells Snakemake what a stage needs, and makes no stage stale: see docs/cluster.md.
vars:
  # A table that params.yaml does not fill has no inputs.
  - table_contents:
      damos_1: {rows: {}, tests: {}}
      damos_2: {rows: {}, tests: {}}
      damos_3: {rows: {}, tests: {}}
      damos_4: {rows: {}, tests: {}}
      damos_5: {rows: {}, tests: {}}
      damos_6: {rows: {}, tests: {}}
      damos_7: {rows: {}, tests: {}}
      damos_8: {rows: {}, tests: {}}
      damos_9: {rows: {}, tests: {}}
      damos_figure_2: {rows: {}, tests: {}}
      dnsmos_c_2: {rows: {}, tests: {}}
      dnsmos_c_3: {rows: {}, tests: {}}
      dnsmos_c_4: {rows: {}, tests: {}}
      dnsmos_c_figure_3: {rows: {}, tests: {}}
      p835: {rows: {}, tests: {}}
      own: {rows: {}, tests: {}}

stages:
  check:
    desc: Check params.yaml, and record the versions of the libraries that can change a result.
    cmd: python -m earmark.stages check
    meta: {local: true}
    deps:
      - params.yaml
      - requirements.lock
      - pipeline/plugins
      - pipeline/sources
      - pipeline/tables.yaml
      - src/earmark/core/libraries.py
      - src/earmark/corpora/generators
      - src/earmark/models
      - src/earmark/stages/check.py
      - src/earmark/stages/params.py
    outs:
      - data/${profile}/libraries.json
      - data/${profile}/corpora/none
      - data/${profile}/held_out/none
      - data/${profile}/localizers/none
      - data/${profile}/points/none
      - data/${profile}/predictions/none
      - data/${profile}/sets/none
      - data/${profile}/tables/none
      - data/${profile}/models/dnsmos-p835
      - data/${profile}/code

  download:
    foreach: ${downloads}
    do:
      cmd: python -m earmark.stages download ${key}
      meta: {local: true}
      params: ["downloads.${key}"]
      deps:
        - data/${profile}/libraries.json
        - pipeline/sources/${item.source}.yaml
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/downloads/checksums.py
        - src/earmark/corpora/downloads/disk.py
        - src/earmark/corpora/downloads/fetching.py
        - src/earmark/corpora/downloads/sources.py
        - src/earmark/corpora/downloads/transfer.py
        - src/earmark/corpora/downloads/unpacking.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/download.py
      # Never cached, so never pushed. It persists, so that an edit to the code fetches nothing.
      outs:
        - downloads/${key}: {cache: false, persist: true}

  # Encoders and voices go to the hub's cache, and their hashes here, so later stages need no network.
  fetch_voices:
    foreach: ${generated}
    do:
      cmd: python -m earmark.stages fetch generated.${key}
      meta: {local: true}
      deps: ["data/${profile}/code/generated.${key}.pretrained"]
      outs: ["data/${profile}/pretrained/generated.${key}.json"]
  fetch_localizer_encoder:
    foreach: ${localizers}
    do:
      cmd: python -m earmark.stages fetch localizers.${key}
      meta: {local: true}
      deps: ["data/${profile}/code/localizers.${key}.pretrained"]
      outs: ["data/${profile}/pretrained/localizers.${key}.json"]
  fetch_encoder:
    foreach: ${runs}
    do:
      cmd: python -m earmark.stages fetch runs.${key}
      meta: {local: true}
      deps: ["data/${profile}/code/runs.${key}.pretrained"]
      outs: ["data/${profile}/pretrained/runs.${key}.json"]

  corpus:
    foreach: ${corpora}
    do:
      cmd: python -m earmark.stages corpus ${key}
      meta: {threads: 8, memory_gb: 16, minutes: 120}
      params: ["corpora.${key}"]
      deps:
        - data/${profile}/libraries.json
        - ${item.path}
        - src/earmark/corpora/readers/${item.reader}.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/units.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/grouping.py
        - src/earmark/corpora/listing.py
        - src/earmark/corpora/manifest.py
        - src/earmark/corpora/matching.py
        - src/earmark/corpora/reading.py
        - src/earmark/corpora/responses.py
        - src/earmark/corpora/scanning.py
        - src/earmark/corpora/votes.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/corpus.py
      outs: ["data/${profile}/corpora/${key}"]

  own_corpus:
    foreach: ${own_corpora}
    do:
      cmd: python -m earmark.stages own_corpus ${key}
      meta: {threads: 8, memory_gb: 16, minutes: 120}
      params: ["own_corpora.${key}", splitting]
      deps:
        - data/${profile}/libraries.json
        - ${item.audio}
        - ${item.ratings}
        - src/earmark/audio/loading.py
        - src/earmark/audio/units.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/grouping.py
        - src/earmark/corpora/listing.py
        - src/earmark/corpora/manifest.py
        - src/earmark/corpora/matching.py
        - src/earmark/corpora/own.py
        - src/earmark/corpora/ratings.py
        - src/earmark/corpora/scanning.py
        - src/earmark/corpora/tables.py
        - src/earmark/corpora/votes.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/own_corpus.py
        - src/earmark/synthesis/splits.py
      outs:
        - data/${profile}/corpora/${key}

  generate:
    foreach: ${generated}
    do:
      cmd: python -m earmark.stages generate ${key}
      meta: {threads: 2}
      params: ["generated.${key}"]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/pretrained/generated.${key}.json
        - src/earmark/corpora/generators/${item.generator}.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/saving.py
        - src/earmark/audio/units.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/model_cards.py
        - src/earmark/core/parallel.py
        - src/earmark/core/pretrained.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/generating.py
        - src/earmark/corpora/manifest.py
        - src/earmark/corpora/scanning.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/generate.py
      outs: ["data/${profile}/corpora/${key}"]

  augment:
    foreach: ${augmented}
    do:
      cmd: python -m earmark.stages augment ${key}
      meta: {threads: 8, memory_gb: 16}
      params: ["augmented.${key}", splitting]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/corpora/${item.speech}
        - data/${profile}/corpora/${item.noise}
        - src/earmark/audio/loading.py
        - src/earmark/audio/saving.py
        - src/earmark/audio/units.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/libriaugmented.py
        - src/earmark/corpora/manifest.py
        - src/earmark/corpora/scanning.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/augment.py
        - src/earmark/synthesis/exclusions.py
        - src/earmark/synthesis/splits.py
      outs:
        - data/${profile}/corpora/${key}: {push: false}

  proxy:
    foreach: ${proxy_rated}
    do:
      cmd: python -m earmark.stages proxy ${key}
      meta: {threads: 8, memory_gb: 16, minutes: 240}
      params: ["proxy_rated.${key}", priors, splitting]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/corpora/${item.speech}
        - data/${profile}/corpora/${item.noise}
        - data/${profile}/corpora/${item.rooms}
        - data/${profile}/code/proxy_rated.${key}.plugins
        - src/earmark/synthesis/default_priors.yaml
        - src/earmark/audio/editing.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/loudness.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/audio/vad.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/corpora/scanning.py
        - src/earmark/distortions/amplitude.py
        - src/earmark/distortions/bandwidth.py
        - src/earmark/distortions/base.py
        - src/earmark/distortions/catalogue.py
        - src/earmark/distortions/codecs.py
        - src/earmark/distortions/noise.py
        - src/earmark/distortions/packets.py
        - src/earmark/distortions/prosody.py
        - src/earmark/distortions/ranges.py
        - src/earmark/distortions/reverb.py
        - src/earmark/distortions/spectral.py
        - src/earmark/distortions/transcoding.py
        - src/earmark/distortions/vocoder.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/proxy.py
        - src/earmark/synthesis/building.py
        - src/earmark/synthesis/damage.py
        - src/earmark/synthesis/exclusions.py
        - src/earmark/synthesis/feasibility.py
        - src/earmark/synthesis/planning.py
        - src/earmark/synthesis/priors.py
        - src/earmark/synthesis/proxy.py
        - src/earmark/synthesis/quotas.py
        - src/earmark/synthesis/rendering.py
        - src/earmark/synthesis/rules.py
        - src/earmark/synthesis/settings.py
        - src/earmark/synthesis/sources.py
        - src/earmark/synthesis/spans.py
        - src/earmark/synthesis/splits.py
        - src/earmark/synthesis/storage.py
        - src/earmark/synthesis/utterance.py
      outs:
        - data/${profile}/corpora/${key}: {push: false}

  plan:
    foreach: ${sets}
    do:
      cmd: python -m earmark.stages plan ${key}
      meta: {threads: 8, memory_gb: 16}
      params: ["sets.${key}", priors, splitting]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/corpora/${item.speech}
        - data/${profile}/corpora/${item.noise}
        - data/${profile}/corpora/${item.rooms}
        - data/${profile}/code/sets.${key}.plugins
        - src/earmark/synthesis/default_priors.yaml
        - src/earmark/audio/editing.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/loudness.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/audio/vad.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/distortions/amplitude.py
        - src/earmark/distortions/bandwidth.py
        - src/earmark/distortions/base.py
        - src/earmark/distortions/catalogue.py
        - src/earmark/distortions/codecs.py
        - src/earmark/distortions/noise.py
        - src/earmark/distortions/packets.py
        - src/earmark/distortions/prosody.py
        - src/earmark/distortions/ranges.py
        - src/earmark/distortions/reverb.py
        - src/earmark/distortions/spectral.py
        - src/earmark/distortions/transcoding.py
        - src/earmark/distortions/vocoder.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/plan.py
        - src/earmark/synthesis/building.py
        - src/earmark/synthesis/damage.py
        - src/earmark/synthesis/exclusions.py
        - src/earmark/synthesis/feasibility.py
        - src/earmark/synthesis/planning.py
        - src/earmark/synthesis/priors.py
        - src/earmark/synthesis/quotas.py
        - src/earmark/synthesis/rendering.py
        - src/earmark/synthesis/rules.py
        - src/earmark/synthesis/settings.py
        - src/earmark/synthesis/sources.py
        - src/earmark/synthesis/spans.py
        - src/earmark/synthesis/splits.py
        - src/earmark/synthesis/storage.py
        - src/earmark/synthesis/utterance.py
      outs: ["data/${profile}/plans/${key}"]

  render:
    foreach: ${sets}
    do:
      cmd: python -m earmark.stages render ${key}
      meta: {threads: 8, memory_gb: 16, parts: 4}
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/plans/${key}
        - src/earmark/audio/editing.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/loudness.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/audio/vad.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/distortions/amplitude.py
        - src/earmark/distortions/bandwidth.py
        - src/earmark/distortions/base.py
        - src/earmark/distortions/catalogue.py
        - src/earmark/distortions/codecs.py
        - src/earmark/distortions/noise.py
        - src/earmark/distortions/packets.py
        - src/earmark/distortions/prosody.py
        - src/earmark/distortions/ranges.py
        - src/earmark/distortions/reverb.py
        - src/earmark/distortions/spectral.py
        - src/earmark/distortions/transcoding.py
        - src/earmark/distortions/vocoder.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/render.py
        - src/earmark/synthesis/building.py
        - src/earmark/synthesis/damage.py
        - src/earmark/synthesis/exclusions.py
        - src/earmark/synthesis/feasibility.py
        - src/earmark/synthesis/planning.py
        - src/earmark/synthesis/priors.py
        - src/earmark/synthesis/quotas.py
        - src/earmark/synthesis/rendering.py
        - src/earmark/synthesis/rules.py
        - src/earmark/synthesis/settings.py
        - src/earmark/synthesis/sources.py
        - src/earmark/synthesis/spans.py
        - src/earmark/synthesis/splits.py
        - src/earmark/synthesis/storage.py
        - src/earmark/synthesis/utterance.py
      outs:
        - data/${profile}/sets/${key}: {push: false}

  card:
    foreach: ${sets}
    do:
      cmd: python -m earmark.stages card ${key}
      deps:
        - data/${profile}/sets/${key}
        - src/earmark/reporting/templates/base.html
        - src/earmark/reporting/templates/card.html
        - src/earmark/reporting/templates/set_classes.html
        - src/earmark/reporting/templates/set_overview.html
        - src/earmark/analysis/cells.py
        - src/earmark/analysis/estimates.py
        - src/earmark/analysis/grids.py
        - src/earmark/analysis/set_tables.py
        - src/earmark/audio/editing.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/audio/vad.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/distortions/amplitude.py
        - src/earmark/distortions/bandwidth.py
        - src/earmark/distortions/base.py
        - src/earmark/distortions/catalogue.py
        - src/earmark/distortions/codecs.py
        - src/earmark/distortions/noise.py
        - src/earmark/distortions/packets.py
        - src/earmark/distortions/prosody.py
        - src/earmark/distortions/ranges.py
        - src/earmark/distortions/reverb.py
        - src/earmark/distortions/spectral.py
        - src/earmark/distortions/transcoding.py
        - src/earmark/distortions/vocoder.py
        - src/earmark/metrics/agreement.py
        - src/earmark/metrics/bootstrap.py
        - src/earmark/reporting/card.py
        - src/earmark/reporting/layout.py
        - src/earmark/reporting/marks.py
        - src/earmark/reporting/pages.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/card.py
        - src/earmark/synthesis/priors.py
        - src/earmark/synthesis/rules.py
        - src/earmark/synthesis/storage.py
        - src/earmark/synthesis/utterance.py
      outs:
        - reports/${profile}/cards/${key}.html: {push: false}

  share_set:
    foreach: ${sets}
    do:
      cmd: python -m earmark.stages share sets ${key}
      meta: {local: true}
      deps:
        - data/${profile}/sets/${key}
        - reports/${profile}/cards/${key}.html
        - src/earmark/audio/units.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/corpora/sharing.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/share.py
        - src/earmark/synthesis/storage.py
      outs:
        - data/${profile}/open/sets/${key}
        - data/${profile}/open/cards/${key}.html

  share_proxy:
    foreach: ${proxy_rated}
    do:
      cmd: python -m earmark.stages share corpora ${key}
      meta: {local: true}
      deps:
        - data/${profile}/corpora/${key}
        - src/earmark/audio/units.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/corpora/sharing.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/share.py
        - src/earmark/synthesis/storage.py
      outs:
        - data/${profile}/open/corpora/${key}

  share_augmented:
    foreach: ${augmented}
    do:
      cmd: python -m earmark.stages share corpora ${key}
      meta: {local: true}
      deps:
        - data/${profile}/corpora/${key}
        - src/earmark/audio/units.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/corpora/sharing.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/share.py
        - src/earmark/synthesis/storage.py
      outs:
        - data/${profile}/open/corpora/${key}

  train_localizer:
    foreach: ${localizers}
    do:
      cmd: python -m earmark.stages train_localizer ${key}
      meta: {threads: pinned, gpu: true, memory_gb: 48, minutes: 720}
      params: ["localizers.${key}"]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/code/networks.threads
        - data/${profile}/pretrained/localizers.${key}.json
        - data/${profile}/sets/${item.set}
        - data/${profile}/localizers/${item.start_from}
        - src/earmark/models/localizers/${item.model}.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/model_cards.py
        - src/earmark/core/pretrained.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/template.py
        - src/earmark/core/threads.py
        - src/earmark/core/workspace.py
        - src/earmark/inference/engine.py
        - src/earmark/inference/findings.py
        - src/earmark/inference/threads.py
        - src/earmark/inference/windows.py
        - src/earmark/metrics/detection.py
        - src/earmark/models/shared/base.py
        - src/earmark/models/shared/checkpoints.py
        - src/earmark/models/shared/compact_layers.py
        - src/earmark/models/shared/cues.py
        - src/earmark/models/shared/encoders.py
        - src/earmark/models/shared/hardware.py
        - src/earmark/models/shared/recipe.py
        - src/earmark/models/shared/streaming.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/train_localizer.py
        - src/earmark/synthesis/storage.py
        - src/earmark/training/batching.py
        - src/earmark/training/frame_scores.py
        - src/earmark/training/localizing.py
        - src/earmark/training/loop.py
        - src/earmark/training/machine.py
        - src/earmark/training/optimizing.py
        - src/earmark/training/runs.py
        - src/earmark/training/tasks.py
      outs:
        - data/${profile}/localizers/${key}
      plots:
        - reports/${profile}/curves/${key}.csv: {cache: false, x: epoch, y: loss}

  evaluate_localizer: &evaluate_localizer
    matrix:
      localizer: ${localizers}
      set: ${sets}
    cmd: python -m earmark.stages evaluate_localizer ${item.localizer} ${item.set}
    meta: {threads: pinned, gpu: true, memory_gb: 16}
    deps:
      - data/${profile}/libraries.json
      - data/${profile}/code/networks.threads
      - data/${profile}/localizers/${item.localizer}
      - data/${profile}/sets/${item.set}
      - src/earmark/analysis/records.py
      - src/earmark/audio/frames.py
      - src/earmark/audio/spectra.py
      - src/earmark/audio/units.py
      - src/earmark/core/environment.py
      - src/earmark/core/errors.py
      - src/earmark/core/files.py
      - src/earmark/core/libraries.py
      - src/earmark/core/memory.py
      - src/earmark/core/model_cards.py
      - src/earmark/core/pretrained.py
      - src/earmark/core/progress.py
      - src/earmark/core/registry.py
      - src/earmark/core/schema.py
      - src/earmark/core/template.py
      - src/earmark/core/threads.py
      - src/earmark/core/workspace.py
      - src/earmark/inference/engine.py
      - src/earmark/inference/findings.py
      - src/earmark/inference/threads.py
      - src/earmark/inference/windows.py
      - src/earmark/metrics/detection.py
      - src/earmark/models/shared/base.py
      - src/earmark/models/shared/checkpoints.py
      - src/earmark/models/shared/compact_layers.py
      - src/earmark/models/shared/cues.py
      - src/earmark/models/shared/encoders.py
      - src/earmark/models/shared/hardware.py
      - src/earmark/models/shared/recipe.py
      - src/earmark/models/shared/streaming.py
      - src/earmark/stages/__main__.py
      - src/earmark/stages/evaluate_localizer.py
      - src/earmark/synthesis/storage.py
      - src/earmark/training/frame_scores.py
      - src/earmark/training/localizing.py
      - src/earmark/training/tasks.py
    outs:
      - data/${profile}/predictions/${item.localizer}.${item.set}.parquet
      - reports/${profile}/results/${item.localizer}.${item.set}.json: {cache: false}
    metrics:
      - reports/${profile}/metrics/${item.localizer}.${item.set}.val.json: {cache: false}
      - reports/${profile}/metrics/${item.localizer}.${item.set}.test.json: {cache: false}

  teach:
    foreach: ${diagnosers}
    do:
      cmd: python -m earmark.stages teach ${key}
      meta: {threads: 8, memory_gb: 16, minutes: 120}
      params: ["diagnosers.${key}.drawing", "diagnosers.${key}.lessons", splitting]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/corpora/${item.speech}
        - data/${profile}/corpora/${item.voices}
        - data/${profile}/corpora/${item.noise}
        - data/${profile}/corpora/${item.rooms}
        - data/${profile}/code/diagnosers.${key}.plugins
        - src/earmark/audio/editing.py
        - src/earmark/audio/equalizing.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/loudness.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/spool.py
        - src/earmark/audio/units.py
        - src/earmark/audio/vad.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/distortions
        - src/earmark/inference/dnsmos.py
        - src/earmark/inference/engine.py
        - src/earmark/inference/threads.py
        - src/earmark/inference/windows.py
        - src/earmark/models/localizers/diagnoser.py
        - src/earmark/models/p835/calibration.py
        - src/earmark/models/p835/fast_layers.py
        - src/earmark/models/p835/networks.py
        - src/earmark/models/p835/scorer.py
        - src/earmark/models/p835/sharing.py
        - src/earmark/models/p835/sparse.py
        - src/earmark/models/p835/vectors.py
        - src/earmark/models/p835/weights.py
        - src/earmark/models/p835/windows.py
        - src/earmark/models/shared/base.py
        - src/earmark/models/shared/checkpoints.py
        - src/earmark/models/shared/compact_layers.py
        - src/earmark/models/shared/cues.py
        - src/earmark/models/shared/hardware.py
        - src/earmark/models/shared/recipe.py
        - src/earmark/models/shared/streaming.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/teach.py
        - src/earmark/synthesis/building.py
        - src/earmark/synthesis/damage.py
        - src/earmark/synthesis/exclusions.py
        - src/earmark/synthesis/feasibility.py
        - src/earmark/synthesis/fresh/calls.py
        - src/earmark/synthesis/fresh/damaging.py
        - src/earmark/synthesis/fresh/drawing.py
        - src/earmark/synthesis/fresh/recordings.py
        - src/earmark/synthesis/fresh/rules.py
        - src/earmark/synthesis/fresh/settings.py
        - src/earmark/synthesis/planning.py
        - src/earmark/synthesis/priors.py
        - src/earmark/synthesis/quotas.py
        - src/earmark/synthesis/rendering.py
        - src/earmark/synthesis/rules.py
        - src/earmark/synthesis/settings.py
        - src/earmark/synthesis/sources.py
        - src/earmark/synthesis/spans.py
        - src/earmark/synthesis/splits.py
        - src/earmark/synthesis/storage.py
        - src/earmark/synthesis/utterance.py
        - src/earmark/training/batching.py
        - src/earmark/training/diagnoses.py
        - src/earmark/training/diagnosing.py
        - src/earmark/training/loop.py
        - src/earmark/training/machine.py
        - src/earmark/training/optimizing.py
        - src/earmark/training/runs.py
        - src/earmark/training/tasks.py
        - src/earmark/training/taught.py
        - src/earmark/training/teachers.py
      outs:
        - data/${profile}/taught/${key}: {push: false}

  train_diagnoser:
    foreach: ${diagnosers}
    do:
      cmd: python -m earmark.stages train_diagnoser ${key}
      meta: {threads: 8, gpu: true, memory_gb: 16, minutes: 720}
      params: ["diagnosers.${key}", splitting]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/code/networks.threads
        - data/${profile}/corpora/${item.speech}
        - data/${profile}/corpora/${item.voices}
        - data/${profile}/corpora/${item.noise}
        - data/${profile}/corpora/${item.rooms}
        - data/${profile}/taught/${key}
        - data/${profile}/localizers/${item.start_from}
        - data/${profile}/sets/${item.set}
        - data/${profile}/code/diagnosers.${key}.plugins
        - src/earmark/audio/editing.py
        - src/earmark/audio/equalizing.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/loudness.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/audio/vad.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/template.py
        - src/earmark/core/threads.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/distortions
        - src/earmark/inference/engine.py
        - src/earmark/inference/findings.py
        - src/earmark/inference/threads.py
        - src/earmark/inference/windows.py
        - src/earmark/metrics/detection.py
        - src/earmark/models/localizers/diagnoser.py
        - src/earmark/models/shared/base.py
        - src/earmark/models/shared/checkpoints.py
        - src/earmark/models/shared/compact_layers.py
        - src/earmark/models/shared/cues.py
        - src/earmark/models/shared/hardware.py
        - src/earmark/models/shared/recipe.py
        - src/earmark/models/shared/streaming.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/train_diagnoser.py
        - src/earmark/synthesis/building.py
        - src/earmark/synthesis/damage.py
        - src/earmark/synthesis/exclusions.py
        - src/earmark/synthesis/feasibility.py
        - src/earmark/synthesis/fresh/calls.py
        - src/earmark/synthesis/fresh/damaging.py
        - src/earmark/synthesis/fresh/drawing.py
        - src/earmark/synthesis/fresh/recordings.py
        - src/earmark/synthesis/fresh/rules.py
        - src/earmark/synthesis/fresh/settings.py
        - src/earmark/synthesis/planning.py
        - src/earmark/synthesis/priors.py
        - src/earmark/synthesis/quotas.py
        - src/earmark/synthesis/rendering.py
        - src/earmark/synthesis/rules.py
        - src/earmark/synthesis/settings.py
        - src/earmark/synthesis/sources.py
        - src/earmark/synthesis/spans.py
        - src/earmark/synthesis/splits.py
        - src/earmark/synthesis/storage.py
        - src/earmark/synthesis/utterance.py
        - src/earmark/training/batching.py
        - src/earmark/training/diagnoses.py
        - src/earmark/training/diagnosing.py
        - src/earmark/training/frame_scores.py
        - src/earmark/training/localizing.py
        - src/earmark/training/loop.py
        - src/earmark/training/machine.py
        - src/earmark/training/optimizing.py
        - src/earmark/training/runs.py
        - src/earmark/training/tasks.py
      outs:
        - data/${profile}/localizers/${key}
      plots:
        - reports/${profile}/curves/${key}.csv: {cache: false, x: epoch, y: loss}

  evaluate_diagnoser:
    <<: *evaluate_localizer
    matrix:
      localizer: ${diagnosers}
      set: ${sets}

  train:
    foreach: ${runs}
    do:
      cmd: python -m earmark.stages train ${key}
      meta: {threads: pinned, gpu: true, memory_gb: 48, minutes: 720}
      params: ["runs.${key}"]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/code/networks.threads
        - data/${profile}/pretrained/runs.${key}.json
        - data/${profile}/corpora/${item.corpus}
        - data/${profile}/localizers/${item.localizer}
        - data/${profile}/code/${key}
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/model_cards.py
        - src/earmark/core/pretrained.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/template.py
        - src/earmark/core/threads.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/inference/engine.py
        - src/earmark/inference/threads.py
        - src/earmark/inference/windows.py
        - src/earmark/metrics/agreement.py
        - src/earmark/models/p835/calibration.py
        - src/earmark/models/p835/networks.py
        - src/earmark/models/p835/weights.py
        - src/earmark/models/p835/windows.py
        - src/earmark/models/shared/base.py
        - src/earmark/models/shared/checkpoints.py
        - src/earmark/models/shared/compact_layers.py
        - src/earmark/models/shared/dropout.py
        - src/earmark/models/shared/encoder_model.py
        - src/earmark/models/shared/encoders.py
        - src/earmark/models/shared/gaussian_cnn.py
        - src/earmark/models/shared/hardware.py
        - src/earmark/models/shared/listeners.py
        - src/earmark/models/shared/mosnet_cnn.py
        - src/earmark/models/shared/padding.py
        - src/earmark/models/shared/recipe.py
        - src/earmark/models/shared/recurrent.py
        - src/earmark/models/shared/spectral.py
        - src/earmark/models/shared/streaming.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/train.py
        - src/earmark/training/batching.py
        - src/earmark/training/cache.py
        - src/earmark/training/clips.py
        - src/earmark/training/examples.py
        - src/earmark/training/listener_bias.py
        - src/earmark/training/loop.py
        - src/earmark/training/machine.py
        - src/earmark/training/optimizing.py
        - src/earmark/training/rating.py
        - src/earmark/training/runs.py
        - src/earmark/training/tasks.py
      outs:
        - data/${profile}/models/${key}
      plots:
        - reports/${profile}/curves/${key}.csv: {cache: false, x: epoch, y: loss}

  adopt:
    foreach: ${published}
    do:
      cmd: python -m earmark.stages adopt ${key}
      params: ["published.${key}"]
      deps:
        - ${item.path}
        - src/earmark/models/mos/dnsmos_pro.py
        - src/earmark/analysis/settings.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/model_cards.py
        - src/earmark/core/pretrained.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/inference/published.py
        - src/earmark/models/p835/calibration.py
        - src/earmark/models/p835/networks.py
        - src/earmark/models/p835/weights.py
        - src/earmark/models/p835/windows.py
        - src/earmark/models/shared/base.py
        - src/earmark/models/shared/checkpoints.py
        - src/earmark/models/shared/compact_layers.py
        - src/earmark/models/shared/dropout.py
        - src/earmark/models/shared/encoder_model.py
        - src/earmark/models/shared/encoders.py
        - src/earmark/models/shared/gaussian_cnn.py
        - src/earmark/models/shared/hardware.py
        - src/earmark/models/shared/listeners.py
        - src/earmark/models/shared/mosnet_cnn.py
        - src/earmark/models/shared/padding.py
        - src/earmark/models/shared/recipe.py
        - src/earmark/models/shared/recurrent.py
        - src/earmark/models/shared/spectral.py
        - src/earmark/models/shared/streaming.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/adopt.py
      outs:
        - data/${profile}/models/${key}

  held_out:
    foreach: ${evaluation.corpora}
    do:
      cmd: python -m earmark.stages held_out ${item}
      meta: {local: true}
      deps:
        - data/${profile}/corpora/${item}
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/held_out.py
      outs:
        - data/${profile}/held_out/${item}

  predict:
    foreach: ${runs}
    do:
      cmd: python -m earmark.stages predict ${key} ${item.corpus}
      meta: {threads: pinned, gpu: true, memory_gb: 16, minutes: 120}
      params: [evaluation.corpora]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/code/networks.threads
        - data/${profile}/models/${key}
        - data/${profile}/corpora/${item.corpus}
        - data/${profile}/held_out
        - src/earmark/analysis/cells.py
        - src/earmark/analysis/estimates.py
        - src/earmark/analysis/grids.py
        - src/earmark/analysis/operations.py
        - src/earmark/analysis/predicting.py
        - src/earmark/analysis/rows.py
        - src/earmark/analysis/settings.py
        - src/earmark/analysis/stored.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/spool.py
        - src/earmark/audio/units.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/model_cards.py
        - src/earmark/core/pretrained.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/template.py
        - src/earmark/core/threads.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/inference/dnsmos.py
        - src/earmark/inference/engine.py
        - src/earmark/inference/threads.py
        - src/earmark/inference/windows.py
        - src/earmark/metrics/agreement.py
        - src/earmark/metrics/bootstrap.py
        - src/earmark/models/p835/calibration.py
        - src/earmark/models/p835/fast_layers.py
        - src/earmark/models/p835/networks.py
        - src/earmark/models/p835/scorer.py
        - src/earmark/models/p835/sharing.py
        - src/earmark/models/p835/sparse.py
        - src/earmark/models/p835/vectors.py
        - src/earmark/models/p835/weights.py
        - src/earmark/models/p835/windows.py
        - src/earmark/models/shared/base.py
        - src/earmark/models/shared/checkpoints.py
        - src/earmark/models/shared/compact_layers.py
        - src/earmark/models/shared/dropout.py
        - src/earmark/models/shared/encoder_model.py
        - src/earmark/models/shared/encoders.py
        - src/earmark/models/shared/gaussian_cnn.py
        - src/earmark/models/shared/hardware.py
        - src/earmark/models/shared/listeners.py
        - src/earmark/models/shared/mosnet_cnn.py
        - src/earmark/models/shared/padding.py
        - src/earmark/models/shared/recipe.py
        - src/earmark/models/shared/recurrent.py
        - src/earmark/models/shared/spectral.py
        - src/earmark/models/shared/streaming.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/predict.py
        - src/earmark/training/cache.py
        - src/earmark/training/clips.py
      outs:
        - data/${profile}/predictions/${key}

  evaluate:
    foreach: ${runs}
    do:
      cmd: python -m earmark.stages evaluate ${key}
      meta: {memory_gb: 8}
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/predictions/${key}
        - data/${profile}/corpora/${item.corpus}
        - data/${profile}/held_out
        - src/earmark/analysis/cells.py
        - src/earmark/analysis/estimates.py
        - src/earmark/analysis/grids.py
        - src/earmark/analysis/latent.py
        - src/earmark/analysis/mos_results.py
        - src/earmark/analysis/records.py
        - src/earmark/analysis/stored.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/template.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/metrics/agreement.py
        - src/earmark/metrics/bootstrap.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/evaluate.py
      outs:
        - data/${profile}/points/${key}.parquet
        - reports/${profile}/results/${key}.json: {cache: false}
      metrics:
        - reports/${profile}/metrics/${key}: {cache: false}

  # DVC has no list-valued dependency. Each row and test of a table puts a hash into the table's
  # folder, and the table depends on that folder: so it needs only its own models and corpora.
  rows_damos_1:
    matrix: {table: [damos_1], name: "${table_contents.damos_1.rows}"}
    cmd: python -m earmark.stages link data/${profile}/sets/${item.name} data/${profile}/links/${item.table}/sets.${item.name}
    meta: {local: true}
    deps: ["data/${profile}/sets/${item.name}"]
    outs: ["data/${profile}/links/${item.table}/sets.${item.name}"]
  rows_damos_7:
    matrix: {localizer: "${table_contents.damos_7.rows}", set: "${table_contents.damos_7.tests}"}
    cmd: python -m earmark.stages link reports/${profile}/results/${item.localizer}.${item.set}.json data/${profile}/links/damos_7/${item.localizer}.${item.set}
    meta: {local: true}
    deps: ["reports/${profile}/results/${item.localizer}.${item.set}.json"]
    outs: ["data/${profile}/links/damos_7/${item.localizer}.${item.set}"]
  rows_damos_2: &row
    matrix: {table: [damos_2], name: "${table_contents.damos_2.rows}"}
    cmd: python -m earmark.stages link data/${profile}/models/${item.name} data/${profile}/links/${item.table}/models.${item.name}
    meta: {local: true}
    deps: ["data/${profile}/models/${item.name}"]
    outs: ["data/${profile}/links/${item.table}/models.${item.name}"]
  tests_damos_2: &test
    matrix: {table: [damos_2], name: "${table_contents.damos_2.tests}"}
    cmd: python -m earmark.stages link data/${profile}/corpora/${item.name} data/${profile}/links/${item.table}/corpora.${item.name}
    meta: {local: true}
    deps: ["data/${profile}/corpora/${item.name}"]
    outs: ["data/${profile}/links/${item.table}/corpora.${item.name}"]
  rows_damos_3: {<<: *row, matrix: {table: [damos_3], name: "${table_contents.damos_3.rows}"}}
  tests_damos_3: {<<: *test, matrix: {table: [damos_3], name: "${table_contents.damos_3.tests}"}}
  rows_damos_4: {<<: *row, matrix: {table: [damos_4], name: "${table_contents.damos_4.rows}"}}
  tests_damos_4: {<<: *test, matrix: {table: [damos_4], name: "${table_contents.damos_4.tests}"}}
  rows_damos_5: {<<: *row, matrix: {table: [damos_5], name: "${table_contents.damos_5.rows}"}}
  tests_damos_5: {<<: *test, matrix: {table: [damos_5], name: "${table_contents.damos_5.tests}"}}
  rows_damos_6: {<<: *row, matrix: {table: [damos_6], name: "${table_contents.damos_6.rows}"}}
  tests_damos_6: {<<: *test, matrix: {table: [damos_6], name: "${table_contents.damos_6.tests}"}}
  rows_damos_8: {<<: *row, matrix: {table: [damos_8], name: "${table_contents.damos_8.rows}"}}
  tests_damos_8: {<<: *test, matrix: {table: [damos_8], name: "${table_contents.damos_8.tests}"}}
  rows_damos_9: {<<: *row, matrix: {table: [damos_9], name: "${table_contents.damos_9.rows}"}}
  tests_damos_9: {<<: *test, matrix: {table: [damos_9], name: "${table_contents.damos_9.tests}"}}
  rows_damos_figure_2: {<<: *row, matrix: {table: [damos_figure_2], name: "${table_contents.damos_figure_2.rows}"}}
  tests_damos_figure_2: {<<: *test, matrix: {table: [damos_figure_2], name: "${table_contents.damos_figure_2.tests}"}}
  rows_dnsmos_c_2: {<<: *row, matrix: {table: [dnsmos_c_2], name: "${table_contents.dnsmos_c_2.rows}"}}
  tests_dnsmos_c_2: {<<: *test, matrix: {table: [dnsmos_c_2], name: "${table_contents.dnsmos_c_2.tests}"}}
  rows_dnsmos_c_3: {<<: *row, matrix: {table: [dnsmos_c_3], name: "${table_contents.dnsmos_c_3.rows}"}}
  tests_dnsmos_c_3: {<<: *test, matrix: {table: [dnsmos_c_3], name: "${table_contents.dnsmos_c_3.tests}"}}
  rows_dnsmos_c_4: {<<: *row, matrix: {table: [dnsmos_c_4], name: "${table_contents.dnsmos_c_4.rows}"}}
  tests_dnsmos_c_4: {<<: *test, matrix: {table: [dnsmos_c_4], name: "${table_contents.dnsmos_c_4.tests}"}}
  rows_dnsmos_c_figure_3: {<<: *row, matrix: {table: [dnsmos_c_figure_3], name: "${table_contents.dnsmos_c_figure_3.rows}"}}
  tests_dnsmos_c_figure_3: {<<: *test, matrix: {table: [dnsmos_c_figure_3], name: "${table_contents.dnsmos_c_figure_3.tests}"}}
  rows_p835: {<<: *row, matrix: {table: [p835], name: "${table_contents.p835.rows}"}}
  tests_p835: {<<: *test, matrix: {table: [p835], name: "${table_contents.p835.tests}"}}
  rows_own: {<<: *row, matrix: {table: [own], name: "${table_contents.own.rows}"}}
  tests_own: {<<: *test, matrix: {table: [own], name: "${table_contents.own.tests}"}}

  table:
    foreach: ${tables}
    do:
      cmd: python -m earmark.stages table ${item}
      meta: {threads: pinned, gpu: true, memory_gb: 32, minutes: 480}
      params: ["table_contents.${item}", pipeline/tables.yaml: ["${item}"], pipeline/published.yaml: [quoted]]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/code/networks.threads
        - data/${profile}/links/${item}
        - data/${profile}/code/${item}.order
        - src/earmark/reporting/templates/base.html
        - src/earmark/reporting/templates/table.html
        - src/earmark/reporting/templates/table_body.html
        - src/earmark/reporting/templates/table_notes.html
        - src/earmark/analysis/cells.py
        - src/earmark/analysis/comparisons.py
        - src/earmark/analysis/estimates.py
        - src/earmark/analysis/grids.py
        - src/earmark/analysis/latent.py
        - src/earmark/analysis/latent_tables.py
        - src/earmark/analysis/operations.py
        - src/earmark/analysis/predicting.py
        - src/earmark/analysis/records.py
        - src/earmark/analysis/rows.py
        - src/earmark/analysis/score_tables.py
        - src/earmark/analysis/set_tables.py
        - src/earmark/analysis/settings.py
        - src/earmark/analysis/stored.py
        - src/earmark/audio/editing.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/spool.py
        - src/earmark/audio/units.py
        - src/earmark/audio/vad.py
        - src/earmark/core/environment.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/libraries.py
        - src/earmark/core/memory.py
        - src/earmark/core/model_cards.py
        - src/earmark/core/pretrained.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/spreadsheet.py
        - src/earmark/core/template.py
        - src/earmark/core/threads.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/distortions/amplitude.py
        - src/earmark/distortions/bandwidth.py
        - src/earmark/distortions/base.py
        - src/earmark/distortions/catalogue.py
        - src/earmark/distortions/codecs.py
        - src/earmark/distortions/noise.py
        - src/earmark/distortions/packets.py
        - src/earmark/distortions/prosody.py
        - src/earmark/distortions/ranges.py
        - src/earmark/distortions/reverb.py
        - src/earmark/distortions/spectral.py
        - src/earmark/distortions/transcoding.py
        - src/earmark/distortions/vocoder.py
        - src/earmark/inference/dnsmos.py
        - src/earmark/inference/engine.py
        - src/earmark/inference/threads.py
        - src/earmark/inference/windows.py
        - src/earmark/metrics/agreement.py
        - src/earmark/metrics/bootstrap.py
        - src/earmark/metrics/paired.py
        - src/earmark/models/p835/calibration.py
        - src/earmark/models/p835/fast_layers.py
        - src/earmark/models/p835/networks.py
        - src/earmark/models/p835/scorer.py
        - src/earmark/models/p835/sharing.py
        - src/earmark/models/p835/sparse.py
        - src/earmark/models/p835/vectors.py
        - src/earmark/models/p835/weights.py
        - src/earmark/models/p835/windows.py
        - src/earmark/models/shared/base.py
        - src/earmark/models/shared/checkpoints.py
        - src/earmark/models/shared/compact_layers.py
        - src/earmark/models/shared/dropout.py
        - src/earmark/models/shared/encoder_model.py
        - src/earmark/models/shared/encoders.py
        - src/earmark/models/shared/gaussian_cnn.py
        - src/earmark/models/shared/hardware.py
        - src/earmark/models/shared/listeners.py
        - src/earmark/models/shared/mosnet_cnn.py
        - src/earmark/models/shared/padding.py
        - src/earmark/models/shared/recipe.py
        - src/earmark/models/shared/recurrent.py
        - src/earmark/models/shared/spectral.py
        - src/earmark/models/shared/streaming.py
        - src/earmark/reporting/circumstances.py
        - src/earmark/reporting/figures.py
        - src/earmark/reporting/latex.py
        - src/earmark/reporting/layout.py
        - src/earmark/reporting/marks.py
        - src/earmark/reporting/pages.py
        - src/earmark/reporting/published.py
        - src/earmark/reporting/table_figures.py
        - src/earmark/reporting/tables.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/table.py
        - src/earmark/synthesis/priors.py
        - src/earmark/synthesis/rules.py
        - src/earmark/synthesis/storage.py
        - src/earmark/synthesis/utterance.py
        - src/earmark/training/cache.py
        - src/earmark/training/clips.py
      outs:
        - data/${profile}/tables/${item}
        - reports/${profile}/pages/${item}.html
        - reports/${profile}/tables/${item}: {cache: false}

  report:
    cmd: python -m earmark.stages report
    meta: {local: true, alone: true}
    deps:
      - params.yaml
      - pipeline/published.yaml
      - pipeline/tables.yaml
      - data/${profile}/sets
      - data/${profile}/predictions
      - src/earmark/synthesis/default_priors.yaml
      - data/${profile}/points
      - data/${profile}/tables
      - reports/${profile}/results
      - reports/${profile}/curves
      - src/earmark/reporting/templates/base.html
      - src/earmark/reporting/templates/report.css
      - src/earmark/reporting/templates/report.html
      - src/earmark/reporting/templates/scoreboard.html
      - src/earmark/reporting/templates/set_classes.html
      - src/earmark/reporting/templates/set_overview.html
      - src/earmark/reporting/templates/table_notes.html
      - src/earmark/reporting/templates/table_body.html
      - src/earmark/analysis/cells.py
      - src/earmark/analysis/estimates.py
      - src/earmark/analysis/grids.py
      - src/earmark/analysis/set_tables.py
      - src/earmark/analysis/settings.py
      - src/earmark/audio/editing.py
      - src/earmark/audio/frames.py
      - src/earmark/audio/loading.py
      - src/earmark/audio/spectra.py
      - src/earmark/audio/units.py
      - src/earmark/audio/vad.py
      - src/earmark/core/environment.py
      - src/earmark/core/errors.py
      - src/earmark/core/files.py
      - src/earmark/core/libraries.py
      - src/earmark/core/memory.py
      - src/earmark/core/registry.py
      - src/earmark/core/schema.py
      - src/earmark/core/template.py
      - src/earmark/core/workspace.py
      - src/earmark/corpora/manifest.py
      - src/earmark/distortions/amplitude.py
      - src/earmark/distortions/bandwidth.py
      - src/earmark/distortions/base.py
      - src/earmark/distortions/catalogue.py
      - src/earmark/distortions/codecs.py
      - src/earmark/distortions/noise.py
      - src/earmark/distortions/packets.py
      - src/earmark/distortions/prosody.py
      - src/earmark/distortions/ranges.py
      - src/earmark/distortions/reverb.py
      - src/earmark/distortions/spectral.py
      - src/earmark/distortions/transcoding.py
      - src/earmark/distortions/vocoder.py
      - src/earmark/lineage/paths.py
      - src/earmark/metrics/agreement.py
      - src/earmark/metrics/bootstrap.py
      - src/earmark/reporting/card.py
      - src/earmark/reporting/figures.py
      - src/earmark/reporting/graph.py
      - src/earmark/reporting/layout.py
      - src/earmark/reporting/localization.py
      - src/earmark/reporting/marks.py
      - src/earmark/reporting/pages.py
      - src/earmark/reporting/published.py
      - src/earmark/reporting/report.py
      - src/earmark/reporting/results.py
      - src/earmark/reporting/scoreboard.py
      - src/earmark/reporting/standing.py
      - src/earmark/stages/__main__.py
      - src/earmark/stages/report.py
      - src/earmark/synthesis/priors.py
      - src/earmark/synthesis/rules.py
      - src/earmark/synthesis/storage.py
      - src/earmark/synthesis/utterance.py
    outs: ["reports/${profile}/report.html"]

  # It copies from dvc.lock, on which no stage can depend, so it depends on what the lock hashes.
  lineage:
    cmd: python -m earmark.stages lineage
    meta: {local: true, alone: true}
    deps:
      - params.yaml
      - requirements.lock
      - pipeline/plugins
      - pipeline/published.yaml
      - pipeline/sources
      - pipeline/tables.yaml
      - src/earmark
      - data/${profile}
      - reports/${profile}/report.html
    outs:
      - reports/${profile}/lineage.json: {cache: false}
