"""Minecraft 1.11's mobs: their names, sizes and health. They have no behaviour here."""

from typing import NamedTuple


class MobType(NamedTuple):
    name: str  # as Malmo draws and observes it
    id: str  # as chat commands spell it
    width: float
    height: float
    life: float
    is_hostile: bool


_HOSTILE = """
Blaze blaze 0.6 1.8 20, CaveSpider cave_spider 0.7 0.5 12, Creeper creeper 0.6 1.7 20,
ElderGuardian elder_guardian 2 2 80, EnderDragon ender_dragon 16 8 200, Enderman enderman 0.6 2.9 40,
Endermite endermite 0.4 0.3 8, EvocationIllager evocation_illager 0.6 1.95 24, Ghast ghast 4 4 10,
Guardian guardian 0.85 0.85 30, Husk husk 0.6 1.95 20, LavaSlime magma_cube 0.51 0.51 1,
Shulker shulker 1 1 30, Silverfish silverfish 0.4 0.3 8, Skeleton skeleton 0.6 1.99 20,
Slime slime 0.51 0.51 1, Spider spider 1.4 0.9 16, Stray stray 0.6 1.99 20, Vex vex 0.4 0.8 14,
VindicationIllager vindication_illager 0.6 1.95 24, Witch witch 0.6 1.95 26, WitherBoss wither 0.9 3.5 300,
WitherSkeleton wither_skeleton 0.7 2.4 20, Zombie zombie 0.6 1.95 20,
ZombieVillager zombie_villager 0.6 1.95 20
"""
_PEACEABLE = """
ArmorStand armor_stand 0.5 1.975 20, Bat bat 0.5 0.9 6, Chicken chicken 0.4 0.7 4, Cow cow 0.9 1.4 10,
Donkey donkey 1.4 1.6 22, Giant giant 3.6 10.8 100, Horse horse 1.4 1.6 22, Llama llama 0.9 1.87 22,
Mule mule 1.4 1.6 22, MushroomCow mooshroom 0.9 1.4 10, Ozelot ocelot 0.6 0.7 10, Pig pig 0.9 0.9 10,
PigZombie zombie_pigman 0.6 1.95 20, PolarBear polar_bear 1.3 1.4 30, Rabbit rabbit 0.4 0.5 3,
Sheep sheep 0.9 1.3 8, SkeletonHorse skeleton_horse 1.4 1.6 15, SnowMan snowman 0.7 1.9 4,
Squid squid 0.8 0.8 10, Villager villager 0.6 1.95 20, VillagerGolem villager_golem 1.4 2.7 100,
Wolf wolf 0.6 0.85 8, ZombieHorse zombie_horse 1.4 1.6 15
"""


def _read(table: str, is_hostile: bool) -> list[MobType]:
    rows = (row.split() for row in table.split(","))
    return [
        MobType(name, spelling, float(width), float(height), float(life), is_hostile)
        for name, spelling, width, height, life in rows
    ]


MOB_TYPES = {mob.name: mob for mob in _read(_HOSTILE, True) + _read(_PEACEABLE, False)}
MOBS_BY_ID = {mob.id: mob for mob in MOB_TYPES.values()}
WITHOUT_AI = ("ArmorStand", "Giant")
LURES = {  # an animal follows a player who holds one of these
    **dict.fromkeys(("Cow", "MushroomCow", "Sheep"), ("wheat",)),
    "Chicken": ("wheat_seeds", "melon_seeds", "pumpkin_seeds", "beetroot_seeds"),
    "Ozelot": ("fish",),
    "Pig": ("carrot", "potato", "beetroot", "carrot_on_a_stick"),
    "Rabbit": ("carrot", "golden_carrot", "yellow_flower"),
}
