# snakemake --profile pipeline/slurm [stage ...], on a host that can submit jobs. See docs/cluster.md.
jobs: 16 # in Slurm's queue at once
keep-going: true
configfile: pipeline/slurm/site.yaml
