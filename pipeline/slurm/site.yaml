# Your cluster. Nothing here changes a result or makes a stage stale.
slurm: true
account: null
partition: null
gpu_partition: null # for the stages that use a GPU, if it is another
gres: gpu:1 # such as gpu:a100:1; null trains on the processor

# No job asks for more than these.
max_threads: 8
max_memory_gb: 64
max_minutes: 1440

resubmissions: 20 # of one stage, after a time-out, a pre-emption or a node's failure
options: [] # for every srun, such as [--qos=long]

# What differs from a stage's meta in dvc.yaml, such as {render: {parts: 16}, train@damos: {memory_gb: 64}}.
stages: {}
