"""Replaces itself with malmaze's module of this name."""

from malmaze.minecraft.runner.workers import join_the_run

join_the_run(__name__)
