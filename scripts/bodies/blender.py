"""What Blender makes of an export."""

import math
from pathlib import Path

import bpy
import numpy as np
from glb import Array

FPS = 30


def load(path: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    if path.suffix == ".bvh":
        # Its first frame is Blender's frame 1.
        bpy.ops.import_anim.bvh(filepath=str(path))
    else:
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True, loglevel=40)


def joints(names: list[str], seconds: float) -> dict[str, Array]:
    """Where the named joints are, for each armature that is there at that time."""
    bpy.context.scene.frame_set(round(seconds * FPS))
    armatures = [it for it in bpy.data.objects if it.type == "ARMATURE" and it.scale.x > 0]
    return {it.name: np.array([it.matrix_world @ it.pose.bones[name].head for name in names]) for it in armatures}


def render(path: Path, looks_at: Array, seconds: float, metres: float) -> float:
    """Renders from so many metres away, and returns the spread of the picture's brightness."""
    scene = bpy.context.scene
    scene.frame_set(round(seconds * FPS))
    down = 0.3
    bpy.ops.object.camera_add(
        location=looks_at + metres * np.array([0, -math.cos(down), math.sin(down)]), rotation=(math.pi / 2 - down, 0, 0)
    )
    scene.camera = bpy.context.object
    bpy.ops.object.light_add(type="SUN", rotation=(0.7, 0.3, 0.4))
    bpy.context.object.data.energy, bpy.context.object.data.angle = 2.2, 0.15
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = (0.55, 0.6, 0.68)
    scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", 16, 2
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 960, 540, str(path.resolve())
    bpy.ops.render.render(write_still=True)
    return float(np.array(bpy.data.images.load(scene.render.filepath).pixels).reshape(-1, 4)[:, :3].std())
