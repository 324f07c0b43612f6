version: 1
name: basement
description: The depth to basement under each station and as a map, with a 90 % range.
config:
  periodRange: null # [shortest, longest] in seconds; null is all
  coordinates: null # a table of positions, for files that lack them
  strike: null # degrees east of north, for every step; null leaves it to the data
  boreholes: null # a table of logs, which the model is to follow
  horizons: null # a table of known boundaries
steps:
  - name: load
    agent: MTLoaderAgent
    description: Read the field files.
    input:
      path: '${{ config.path }}'
      coordinates: '${{ config.coordinates }}'
  - name: qc
    agent: DataQCAgent
    description: Flag and mask bad values.
    input:
      sites: '${{ steps.load.data.sites }}'
      periodRange: '${{ config.periodRange }}'
  - name: phase
    agent: PhaseAnalysisAgent
    description: Show where the ground is layered.
    input:
      sites: '${{ steps.qc.data.cleanSites }}'
      strike: '${{ config.strike }}'
  - name: bayes1d
    agent: Bayes1DAgent
    description: Sample layered earths and static shifts.
    input:
      sites: '${{ steps.qc.data.cleanSites }}'
      wholeSites: '${{ steps.qc.data.wholeSites }}'
      boreholes: '${{ config.boreholes }}'
      horizons: '${{ config.horizons }}'
  - name: horizon
    agent: HorizonAgent
    description: Pick the top of the first resistive unit under the cover.
    input:
      posterior: '${{ steps.bayes1d.data.posterior }}'
      boreholes: '${{ config.boreholes }}'
      horizons: '${{ config.horizons }}'
  - name: export_gis
    agent: GISExportAgent
    description: Write files for GIS and 3-D programs.
    input:
      sites: '${{ steps.qc.data.cleanSites }}'
      allSites: '${{ steps.load.data.sites }}'
      qcTable: '${{ steps.qc.data.qcTable }}'
      horizon: '${{ steps.horizon.data.horizon }}'
  - name: report
    agent: ReportAgent
    description: Write the report.
    required: false
    input:
      results: '${{ steps }}'
