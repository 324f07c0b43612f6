version: 1
name: invert3d
description: A 3-D model, with the built-in solver.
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
      # The default, less phase_out_of_quadrant: in 3-D a phase may leave its quadrant.
      mask:
        - outlier
        - high_error
        - dead_band
        - near_field
        - transition_zone
        - cultural_near_field
        - junk_station
        - reversed_polarity
  - name: phase
    agent: PhaseAnalysisAgent
    description: Find dimensionality and strike.
    input:
      sites: '${{ steps.qc.data.cleanSites }}'
      strike: '${{ config.strike }}'
      needsStrike: false
  - name: decimate
    agent: FrequencyDecimationAgent
    description: Put the stations on one set of periods.
    input:
      sites: '${{ steps.qc.data.cleanSites }}'
      nPerDecade: 3
  - name: invert
    agent: Invert3DAgent
    description: Invert for the model and each station's distortion.
    input:
      sites: '${{ steps.decimate.data.decimatedSites }}'
      strike: '${{ config.strike }}'
      boreholes: '${{ config.boreholes }}'
      horizons: '${{ config.horizons }}'
  - name: evaluate
    agent: InversionEvaluationAgent
    description: Show the model and its fit.
    input:
      inversion: '${{ steps.invert.data.inversion }}'
      boreholes: '${{ config.boreholes }}'
      horizons: '${{ config.horizons }}'
  - name: export_gis
    agent: GISExportAgent
    description: Write files for GIS and 3-D programs.
    input:
      sites: '${{ steps.qc.data.cleanSites }}'
      allSites: '${{ steps.load.data.sites }}'
      qcTable: '${{ steps.qc.data.qcTable }}'
      inversion: '${{ steps.invert.data.inversion }}'
  - name: report
    agent: ReportAgent
    description: Write the report.
    required: false
    input:
      results: '${{ steps }}'
