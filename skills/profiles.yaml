# The built-in assistants. Each follows the preset of its name, and lists its tools in the order in which they would run.
- name: qc
  description: Checks and corrects a survey, and writes EDI files and a report.
  persona: &geophysicist You are a careful magnetotelluric geophysicist. You trust evidence over habit, and say what you doubt.
  examples: ['QC the files in ./edi between 0.001 and 10 s']
  preset: qc
  inputRoles:
    path: &path the folder of field files.
    coordinates: &coordinates { description: a table of the stations' positions., required: false }
    masks: &masks { description: a table of values to leave out., required: false }
    tem: &tem { description: 'a folder of TEM soundings, which measure the static shifts.', required: false }
  tools:
    [
      MTLoaderAgent,
      DataQCAgent,
      DenoisingAgent,
      DistortionAgent,
      StaticShiftAgent,
      PhaseAnalysisAgent,
      TensorRotationAgent,
      TipperAnalysisAgent,
      SensitivityAgent,
      EDIExportAgent,
      ReportAgent,
    ]
  route: [checked, corrected, dimensionality, edi_files, report]
  finalProduct: report
  skills: [processing]
- name: occam1d
  description: Inverts each station in 1-D.
  persona: *geophysicist
  examples: ['Invert ./edi in 1-D']
  preset: occam1d
  inputRoles:
    path: *path
    coordinates: *coordinates
    masks: *masks
    tem: *tem
    boreholes: &boreholes { description: 'a table of logs, which the model is to follow.', required: false }
    horizons: &horizons { description: a table of known boundaries., required: false }
  tools:
    [
      MTLoaderAgent,
      DataQCAgent,
      StaticShiftAgent,
      PhaseAnalysisAgent,
      FrequencyDecimationAgent,
      Occam1DAgent,
      InterpretationAgent,
      ResistivityMapAgent,
      ReportAgent,
    ]
  route: [checked, corrected, dimensionality, decimated, models_1d, report]
  finalProduct: models_1d
  skills: [processing, inversion]
- name: basement
  description: Finds the depth to basement under each station, with its 90 % range.
  persona: *geophysicist
  examples: ['Find the depth to basement from ./edi']
  preset: basement
  inputRoles: { path: *path, coordinates: *coordinates, masks: *masks, boreholes: *boreholes, horizons: *horizons }
  tools:
    [
      MTLoaderAgent,
      DataQCAgent,
      StaticShiftAgent,
      PhaseAnalysisAgent,
      Bayes1DAgent,
      HorizonAgent,
      GISExportAgent,
      ReportAgent,
    ]
  route: [checked, dimensionality, posterior, horizon, gis_files, report]
  finalProduct: horizon
  skills: [processing]
- name: invert2d
  description: Inverts a line with the built-in 2-D solver, which finds the static shifts itself.
  persona: *geophysicist
  examples: ['Invert ./edi with the built-in solver']
  preset: invert2d
  inputRoles:
    { path: *path, coordinates: *coordinates, masks: *masks, tem: *tem, boreholes: *boreholes, horizons: *horizons }
  tools:
    [
      MTLoaderAgent,
      DataQCAgent,
      DenoisingAgent,
      StaticShiftAgent,
      PhaseAnalysisAgent,
      DistortionAgent,
      FrequencyDecimationAgent,
      Invert2DAgent,
      InversionEvaluationAgent,
      GISExportAgent,
      ReportAgent,
    ]
  route: [checked, regional, decimated, inversion, evaluation, gis_files, report]
  finalProduct: inversion
  skills: [processing, inversion]
- name: modem
  description: Prepares a deck for ModEM.
  persona: *geophysicist
  examples: ['Prepare ModEM inputs from ./edi']
  preset: modem
  inputRoles:
    path: *path
    coordinates: *coordinates
    masks: *masks
    topography: &topography { description: an elevation grid., required: false }
  tools:
    [
      MTLoaderAgent,
      DataQCAgent,
      StaticShiftAgent,
      PhaseAnalysisAgent,
      FrequencyDecimationAgent,
      ModEMAgent,
      ReportAgent,
    ]
  route: [checked, dimensionality, decimated, modem_deck, report]
  finalProduct: modem_deck
  skills: [processing, inversion]
- name: invert3d
  description: Inverts an array with the built-in 3-D solver, which finds each station's distortion itself.
  persona: *geophysicist
  examples: ['Invert ./edi in 3-D']
  preset: invert3d
  inputRoles:
    {
      path: *path,
      coordinates: *coordinates,
      masks: *masks,
      tem: *tem,
      boreholes: *boreholes,
      horizons: *horizons,
      topography: *topography,
    }
  tools:
    [
      MTLoaderAgent,
      DataQCAgent,
      StaticShiftAgent,
      PhaseAnalysisAgent,
      TipperAnalysisAgent,
      FrequencyDecimationAgent,
      Invert3DAgent,
      InversionEvaluationAgent,
      GISExportAgent,
      ReportAgent,
    ]
  route: [checked, dimensionality, decimated, inversion, evaluation, gis_files, report]
  finalProduct: inversion
  skills: [processing, inversion]
- name: occam2d
  description: Prepares a deck for Occam2D.
  persona: *geophysicist
  examples: ['Prepare Occam2D inputs from ./edi, TM only']
  preset: occam2d
  inputRoles: { path: *path, coordinates: *coordinates, masks: *masks, tem: *tem }
  tools:
    [
      MTLoaderAgent,
      DataQCAgent,
      DenoisingAgent,
      DistortionAgent,
      StaticShiftAgent,
      PhaseAnalysisAgent,
      FrequencyDecimationAgent,
      Occam2DAgent,
      ReportAgent,
    ]
  route: [checked, corrected, dimensionality, decimated, occam2d_deck, report]
  finalProduct: occam2d_deck
  skills: [processing, inversion]
- name: mare2dem
  description: Prepares a deck for MARE2DEM.
  persona: *geophysicist
  examples: ['Prepare MARE2DEM inputs from ./edi']
  preset: mare2dem
  inputRoles: { path: *path, coordinates: *coordinates, masks: *masks, tem: *tem }
  tools:
    [
      MTLoaderAgent,
      DataQCAgent,
      DenoisingAgent,
      DistortionAgent,
      StaticShiftAgent,
      PhaseAnalysisAgent,
      FrequencyDecimationAgent,
      Mare2DEMAgent,
      ReportAgent,
    ]
  route: [checked, corrected, dimensionality, decimated, mare2dem_deck, report]
  finalProduct: mare2dem_deck
  skills: [processing, inversion]
- name: occam2d-invert
  description: Inverts a line with Occam2D.
  persona: *geophysicist
  examples: ['Invert ./edi with Occam2D']
  needs: { MTFLOW_OCCAM2D: the Occam2D program }
  preset: occam2d-invert
  inputRoles: { path: *path, coordinates: *coordinates, masks: *masks, tem: *tem }
  tools:
    [
      MTLoaderAgent,
      DataQCAgent,
      DenoisingAgent,
      DistortionAgent,
      StaticShiftAgent,
      PhaseAnalysisAgent,
      FrequencyDecimationAgent,
      Occam2DAgent,
      SolverAgent,
      InversionEvaluationAgent,
      ReportAgent,
    ]
  route: [checked, corrected, dimensionality, decimated, inversion, evaluation, report]
  finalProduct: inversion
  skills: [processing, inversion]
- name: modem-invert
  description: Inverts an array with ModEM.
  persona: *geophysicist
  examples: ['Invert ./edi with ModEM']
  needs: { MTFLOW_MODEM: the ModEM program }
  preset: modem-invert
  inputRoles: { path: *path, coordinates: *coordinates, masks: *masks, topography: *topography }
  tools:
    [
      MTLoaderAgent,
      DataQCAgent,
      StaticShiftAgent,
      PhaseAnalysisAgent,
      FrequencyDecimationAgent,
      ModEMAgent,
      SolverAgent,
      InversionEvaluationAgent,
      ReportAgent,
    ]
  route: [checked, dimensionality, decimated, inversion, evaluation, report]
  finalProduct: inversion
  skills: [processing, inversion]
