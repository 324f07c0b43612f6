# Three independent steps overlap.   mtflow run examples/depth-and-arrows.yaml examples/profile --out out/arrows
version: 1
name: depth_and_arrows
concurrency: 3
config: { period: 0.2 }
steps:
  - { name: load, agent: MTLoaderAgent, input: { path: '${{ config.path }}' } }
  - { name: depth, agent: SensitivityAgent, input: { sites: '${{ steps.load.data.sites }}' } }
  - name: arrows
    agent: TipperAnalysisAgent
    required: false # a survey may have no tipper
    input: { sites: '${{ steps.load.data.sites }}', period: '${{ config.period }}' }
  - { name: denoise, agent: DenoisingAgent, input: { sites: '${{ steps.load.data.sites }}' } }
  - { name: report, agent: ReportAgent, input: { results: '${{ steps }}' } }
