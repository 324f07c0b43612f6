version: 1
name: occam2d-invert
description: A 2-D model. Needs MTFLOW_OCCAM2D.
config:
  periodRange: null # [shortest, longest] in seconds; null is all
  coordinates: null # a table of positions, for files that lack them
  strike: null # degrees east of north, for every step; null leaves it to the data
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
  - name: static_shift
    agent: StaticShiftAgent
    description: Correct static shift.
    input:
      sites: '${{ steps.qc.data.cleanSites }}'
      wholeSites: '${{ steps.qc.data.wholeSites }}'
      strike: '${{ config.strike }}'
  - name: phase
    agent: PhaseAnalysisAgent
    description: Find dimensionality and strike.
    input:
      sites: '${{ steps.static_shift.data.correctedSites }}'
      strike: '${{ config.strike }}'
  - name: decimate
    agent: FrequencyDecimationAgent
    description: Thin the periods.
    input:
      sites: '${{ steps.static_shift.data.correctedSites }}'
      nPerDecade: 4
  - name: occam2d
    agent: Occam2DAgent
    description: Write the Occam2D deck.
    input:
      sites: '${{ steps.decimate.data.decimatedSites }}'
      strike: '${{ steps.phase.data.strike }}'
      topography: auto
      freeStatics: true
  - name: invert
    agent: SolverAgent
    description: Run the solver.
    input:
      deck: '${{ steps.occam2d.data.deck }}'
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
