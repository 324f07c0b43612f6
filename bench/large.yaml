# The qc preset, and the other steps that take a survey of any size.
version: 1
name: large
steps:
  - name: load
    agent: MTLoaderAgent
    input: { path: '${{ config.path }}' }
  - name: qc
    agent: DataQCAgent
    input: { sites: '${{ steps.load.data.sites }}' }
  - name: static_shift
    agent: StaticShiftAgent
    input: { sites: '${{ steps.qc.data.cleanSites }}' }
  - name: phase
    agent: PhaseAnalysisAgent
    input: { sites: '${{ steps.static_shift.data.correctedSites }}' }
  - name: distortion
    agent: DistortionAgent
    input: { sites: '${{ steps.qc.data.cleanSites }}' }
  - name: decimate
    agent: FrequencyDecimationAgent
    input: { sites: '${{ steps.distortion.data.regionalSites }}' }
  - name: export_edi
    agent: EDIExportAgent
    input: { sites: '${{ steps.static_shift.data.correctedSites }}' }
  - name: export_gis
    agent: GISExportAgent
    input: { sites: '${{ steps.qc.data.cleanSites }}', qcTable: '${{ steps.qc.data.qcTable }}' }
  - name: report
    agent: ReportAgent
    input: { results: '${{ steps }}' }
