# The whole graph. Each stage lists exactly the code that it imports, so an edit reruns no more than
# it must; tests/stages/test_deps.py holds these lists against the imports.
# An output that may hold restricted audio has `push: false`; the share stages offer the open ones.
stages:
  check:
    desc: Check params.yaml, and record the versions of the libraries that can change a result.
    cmd: python -m earmark.stages check
    deps:
      - params.yaml
      - requirements.lock
      - pipeline/plugins
      - pipeline/sources
      - src/earmark/stages/check.py
    outs:
      - data/${profile}/libraries.json
      - data/${profile}/corpora/none
      - data/${profile}/chosen/none
      - data/${profile}/localizers/none

  download:
    foreach: ${downloads}
    do:
      cmd: python -m earmark.stages download ${key}
      params: ["downloads.${key}"]
      deps:
        - data/${profile}/libraries.json
        - pipeline/sources/${item.source}.yaml
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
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

  corpus:
    foreach: ${corpora}
    do:
      cmd: python -m earmark.stages corpus ${key}
      meta: {threads: 2}
      params: ["corpora.${key}"]
      deps:
        - data/${profile}/libraries.json
        - ${item.path}
        - src/earmark/corpora/readers/${item.reader}.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/units.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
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
      meta: {threads: 2}
      params: ["own_corpora.${key}", splitting]
      deps:
        - data/${profile}/libraries.json
        - ${item.audio}
        - ${item.ratings}
        - src/earmark/audio/loading.py
        - src/earmark/audio/units.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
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
        - src/earmark/corpora/generators/${item.generator}.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/units.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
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
      meta: {threads: 8}
      params: ["augmented.${key}"]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/corpora/${item.speech}
        - data/${profile}/corpora/${item.noise}
        - src/earmark/audio/loading.py
        - src/earmark/audio/units.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/libriaugmented.py
        - src/earmark/corpora/manifest.py
        - src/earmark/corpora/scanning.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/augment.py
      outs:
        - data/${profile}/corpora/${key}: {push: false}

  proxy:
    foreach: ${proxy_rated}
    do:
      cmd: python -m earmark.stages proxy ${key}
      meta: {threads: 8}
      params: ["proxy_rated.${key}", priors, splitting]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/corpora/${item.speech}
        - data/${profile}/corpora/${item.noise}
        - data/${profile}/corpora/${item.rooms}
        - pipeline/plugins
        - src/earmark/synthesis/default_priors.yaml
        - src/earmark/audio/editing.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/loudness.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/audio/vad.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/memory.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/corpora/scanning.py
        - src/earmark/distortions
        - src/earmark/stages/__main__.py
        - src/earmark/stages/proxy.py
        - src/earmark/synthesis/building.py
        - src/earmark/synthesis/damage.py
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
      meta: {threads: 8}
      params: ["sets.${key}", priors, splitting]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/corpora/${item.speech}
        - data/${profile}/corpora/${item.noise}
        - data/${profile}/corpora/${item.rooms}
        - pipeline/plugins
        - src/earmark/synthesis/default_priors.yaml
        - src/earmark/audio/editing.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/loudness.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/audio/vad.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/memory.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/distortions
        - src/earmark/stages/__main__.py
        - src/earmark/stages/plan.py
        - src/earmark/synthesis/building.py
        - src/earmark/synthesis/damage.py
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
      meta: {threads: 8}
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
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/memory.py
        - src/earmark/core/parallel.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/distortions
        - src/earmark/stages/__main__.py
        - src/earmark/stages/render.py
        - src/earmark/synthesis/building.py
        - src/earmark/synthesis/damage.py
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
        - src/earmark/audio/editing.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/audio/vad.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/distortions
        - src/earmark/reporting/card.py
        - src/earmark/reporting/pages.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/card.py
        - src/earmark/synthesis/priors.py
        - src/earmark/synthesis/rules.py
        - src/earmark/synthesis/storage.py
      outs:
        - reports/${profile}/cards/${key}.html: {push: false}

  share_set:
    foreach: ${sets}
    do:
      cmd: python -m earmark.stages share sets ${key}
      deps:
        - data/${profile}/sets/${key}
        - reports/${profile}/cards/${key}.html
        - src/earmark/audio/units.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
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
      deps:
        - data/${profile}/corpora/${key}
        - src/earmark/audio/units.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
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
      deps:
        - data/${profile}/corpora/${key}
        - src/earmark/audio/units.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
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
      meta: {threads: 8}
      params: ["localizers.${key}"]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/sets/${item.set}
        - data/${profile}/localizers/${item.start_from}
        - src/earmark/models/localizers/${item.model}.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/memory.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/workspace.py
        - src/earmark/inference/engine.py
        - src/earmark/inference/windows.py
        - src/earmark/metrics/detection.py
        - src/earmark/models/shared/base.py
        - src/earmark/models/shared/checkpoints.py
        - src/earmark/models/shared/encoders.py
        - src/earmark/models/shared/hardware.py
        - src/earmark/models/shared/recipe.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/train_localizer.py
        - src/earmark/synthesis/storage.py
        - src/earmark/training/frame_scores.py
        - src/earmark/training/localizing.py
        - src/earmark/training/loop.py
        - src/earmark/training/optimizing.py
        - src/earmark/training/runs.py
        - src/earmark/training/tasks.py
      outs:
        - data/${profile}/localizers/${key}
      plots:
        - reports/${profile}/curves/${key}.csv: {cache: false, x: epoch, y: loss}

  evaluate_localizer:
    matrix:
      localizer: ${localizers}
      set: ${sets}
    cmd: python -m earmark.stages evaluate_localizer ${item.localizer} ${item.set}
    meta: {threads: 2}
    deps:
      - data/${profile}/libraries.json
      - data/${profile}/localizers/${item.localizer}
      - data/${profile}/sets/${item.set}
      - src/earmark/analysis/records.py
      - src/earmark/audio/frames.py
      - src/earmark/audio/spectra.py
      - src/earmark/audio/units.py
      - src/earmark/core/errors.py
      - src/earmark/core/files.py
      - src/earmark/core/memory.py
      - src/earmark/core/progress.py
      - src/earmark/core/registry.py
      - src/earmark/core/schema.py
      - src/earmark/core/workspace.py
      - src/earmark/inference/engine.py
      - src/earmark/inference/windows.py
      - src/earmark/metrics/detection.py
      - src/earmark/models/shared/base.py
      - src/earmark/models/shared/checkpoints.py
      - src/earmark/models/shared/encoders.py
      - src/earmark/models/shared/hardware.py
      - src/earmark/models/shared/recipe.py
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

  train:
    foreach: ${runs}
    do:
      cmd: python -m earmark.stages train ${key}
      meta: {threads: 8}
      params: ["runs.${key}"]
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/corpora/${item.corpus}
        - data/${profile}/localizers/${item.localizer}
        - src/earmark/models/mos/${item.model}.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/memory.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/seeds.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/inference/engine.py
        - src/earmark/inference/windows.py
        - src/earmark/metrics/agreement.py
        - src/earmark/models/shared/base.py
        - src/earmark/models/shared/checkpoints.py
        - src/earmark/models/shared/dropout.py
        - src/earmark/models/shared/encoders.py
        - src/earmark/models/shared/gaussian_cnn.py
        - src/earmark/models/shared/hardware.py
        - src/earmark/models/shared/recipe.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/train.py
        - src/earmark/training/cache.py
        - src/earmark/training/loop.py
        - src/earmark/training/optimizing.py
        - src/earmark/training/rating.py
        - src/earmark/training/runs.py
        - src/earmark/training/tasks.py
      outs:
        - data/${profile}/models/${key}
      plots:
        - reports/${profile}/curves/${key}.csv: {cache: false, x: epoch, y: loss}

  choose:
    foreach: ${evaluation.corpora}
    do:
      cmd: python -m earmark.stages choose ${item}
      deps:
        - data/${profile}/corpora/${item}
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/choose.py
      outs:
        - data/${profile}/chosen/${item}

  held_out:
    cmd: python -m earmark.stages held_out
    params: [evaluation.corpora]
    deps:
      - data/${profile}/chosen
      - src/earmark/core/errors.py
      - src/earmark/core/files.py
      - src/earmark/core/registry.py
      - src/earmark/core/schema.py
      - src/earmark/core/workspace.py
      - src/earmark/corpora/manifest.py
      - src/earmark/stages/__main__.py
      - src/earmark/stages/held_out.py
    outs: ["data/${profile}/held_out"]

  predict:
    foreach: ${runs}
    do:
      cmd: python -m earmark.stages predict ${key} ${item.corpus}
      meta: {threads: 8}
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/models/${key}
        - data/${profile}/corpora/${item.corpus}
        - data/${profile}/held_out
        - src/earmark/models/mos/${item.model}.py
        - src/earmark/audio/frames.py
        - src/earmark/audio/loading.py
        - src/earmark/audio/spectra.py
        - src/earmark/audio/units.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/memory.py
        - src/earmark/core/progress.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/workspace.py
        - src/earmark/corpora/manifest.py
        - src/earmark/inference/engine.py
        - src/earmark/inference/windows.py
        - src/earmark/models/shared/base.py
        - src/earmark/models/shared/checkpoints.py
        - src/earmark/models/shared/dropout.py
        - src/earmark/models/shared/encoders.py
        - src/earmark/models/shared/gaussian_cnn.py
        - src/earmark/models/shared/hardware.py
        - src/earmark/models/shared/recipe.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/predict.py
      outs: ["data/${profile}/predictions/${key}"]

  evaluate:
    foreach: ${runs}
    do:
      cmd: python -m earmark.stages evaluate ${key}
      deps:
        - data/${profile}/libraries.json
        - data/${profile}/predictions/${key}
        - src/earmark/analysis/latent.py
        - src/earmark/analysis/mos_results.py
        - src/earmark/analysis/records.py
        - src/earmark/core/errors.py
        - src/earmark/core/files.py
        - src/earmark/core/registry.py
        - src/earmark/core/schema.py
        - src/earmark/core/workspace.py
        - src/earmark/metrics/agreement.py
        - src/earmark/stages/__main__.py
        - src/earmark/stages/evaluate.py
      outs:
        - data/${profile}/points/${key}.parquet
        - reports/${profile}/results/${key}.json: {cache: false}
      metrics:
        - reports/${profile}/metrics/${key}: {cache: false}

  report:
    cmd: python -m earmark.stages report
    params: [sets, localizers, runs]
    deps:
      - data/${profile}/points
      - reports/${profile}/results
      - reports/${profile}/curves
      - src/earmark/reporting/templates/base.html
      - src/earmark/reporting/templates/report.html
      - src/earmark/audio/spectra.py
      - src/earmark/audio/units.py
      - src/earmark/core/errors.py
      - src/earmark/core/files.py
      - src/earmark/core/registry.py
      - src/earmark/core/schema.py
      - src/earmark/core/workspace.py
      - src/earmark/reporting/figures.py
      - src/earmark/reporting/pages.py
      - src/earmark/reporting/report.py
      - src/earmark/stages/__main__.py
      - src/earmark/stages/report.py
    outs: ["reports/${profile}/report.html"]
