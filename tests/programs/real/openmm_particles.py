"""OpenMM: 1000 charged particles with PME, whose energy is read after each step."""
import itertools

import openmm
from loop import option, timed_steps

SIDE, SPACING_NM = 10, 0.35

system = openmm.System()
edge = SIDE * SPACING_NM
system.setDefaultPeriodicBoxVectors((edge, 0, 0), (0, edge, 0), (0, 0, edge))
force = openmm.NonbondedForce()
force.setNonbondedMethod(openmm.NonbondedForce.PME)
positions = []
for cell in itertools.product(range(SIDE), repeat=3):
    system.addParticle(40)
    force.addParticle(0.2 if sum(cell) % 2 else -0.2, 0.3, 0.5)
    positions.append(openmm.Vec3(*cell) * SPACING_NM)
system.addForce(force)

integrator = openmm.VerletIntegrator(0.001)
device = {"OpenCLPlatformIndex": str(option("platform_index")),
          "DeviceIndex": str(option("device_index"))}
context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName("OpenCL"), device)
context.setPositions(positions)
context.setVelocitiesToTemperature(100, 1)

# Each step ends with a wait, so nothing is left to finish.
for _ in timed_steps(300, finish=lambda: None):
    integrator.step(1)
    context.getState(getEnergy=True)
