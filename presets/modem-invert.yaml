version: 1
name: modem-invert
description: A 3-D model. Needs MTFLOW_MODEM.
config:
  periodRange: null # [shortest, longest] in seconds; null is all
  coordinates: null # a table of positions, for files that lack them
  strike: null # degrees east of north, for the mesh's x axis; null is north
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
    description: Thin the periods.
    input:
      sites: '${{ steps.qc.data.cleanSites }}'
      nPerDecade: 3
  - name: modem
    agent: ModEMAgent
    description: Write the ModEM deck.
    input:
      sites: '${{ steps.decimate.data.decimatedSites }}'
      strike: '${{ config.strike }}'
  - name: invert
    agent: SolverAgent
    description: Run the solver.
    input:
      deck: '${{ steps.modem.data.deck }}'
  - name: evaluate
    agent: InversionEvaluationAgent
    description: Show the model and its fit.
    input:
      inversion: '${{ steps.invert.data.inversion }}'
  - name: report
    agent: ReportAgent
    description: Write the report.
    required: false
    input:
      results: '${{ steps }}'
