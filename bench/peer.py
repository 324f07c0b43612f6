"""Runs pyCSAMT for the benchmarks.

    peer.py qc|occam2d|resume SURVEY OUT     a chain on its AgentCoordinator, with figures and a report
    peer.py shift SURVEY METHOD              the factors that it divides each resistivity by, in name order, as JSON
"""
import json
import sys

import matplotlib
import numpy

matplotlib.use("Agg")
from pycsamt import agents

task, survey, last = sys.argv[1:4]

if task == "shift":
    loaded = agents.MTLoaderAgent().execute({"path": survey})
    result = agents.StaticShiftAgent(method=last).execute({"sites": loaded.data["sites"]})
    removed = numpy.nanmedian(result.data["rho_before"] - result.data["rho_after"], axis=0)
    print("\n" + json.dumps((10**removed).tolist()))
    sys.exit()

chain = agents.AgentCoordinator("bench", checkpoint_dir=f"{last}/checkpoints")


def step(name, agent, source, key):
    chain.add_step(name, agent, input_fn=lambda r: {"sites": r[source].data[key], "output_dir": f"{last}/{name}"})


chain.add_step("load", agents.MTLoaderAgent())
step("qc", agents.DataQCAgent(), "load", "sites")
step("static_shift", agents.StaticShiftAgent(), "load", "sites")
step("phase", agents.PhaseAnalysisAgent(), "static_shift", "corrected_sites")
if task == "occam2d":
    step("decimate", agents.FrequencyDecimationAgent(), "static_shift", "corrected_sites")
    step("occam2d", agents.Occam2DAgent(), "static_shift", "corrected_sites")
else:
    step("export_edi", agents.EDIExportAgent(), "static_shift", "corrected_sites")
chain.add_step("report", agents.ReportAgent(), input_fn=lambda r: {"results": r, "output_dir": f"{last}/report"})
outcome = chain.execute({"path": survey, "output_dir": last}, resume=task == "resume")
sys.exit(outcome.status == "failed")
