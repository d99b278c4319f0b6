"""Writers of small saved worlds and schematics, in plain Python from the formats' descriptions.

Blocks are given as a dict from x, y, z to a state such as "oak_slab[type=top]", or to an id and a meta.
"""

import gzip
import io
import struct
import zlib
from itertools import product

import lz4.block
import pynbt


class Longs(list):
    pass


def tag(value):
    if isinstance(value, Longs):
        return pynbt.TAG_Long_Array([each - (each >> 63 << 64) for each in value])
    if isinstance(value, dict):
        return pynbt.TAG_Compound({key: tag(each) for key, each in value.items()})
    if isinstance(value, list):
        items = [tag(each) for each in value]
        return pynbt.TAG_List(type(items[0]) if items else pynbt.TAG_Compound, items)
    kinds = {
        int: pynbt.TAG_Int,
        str: pynbt.TAG_String,
        bytes: pynbt.TAG_Byte_Array,
        tuple: pynbt.TAG_Int_Array,
    }
    return kinds[type(value)](value)


def nbt_bytes(value):
    file = io.BytesIO()
    pynbt.NBTFile(value=tag(value)).save(file)
    return file.getvalue()


def write_nbt(path, value):
    path.write_bytes(gzip.compress(nbt_bytes(value)))
    return path


def in_file_order(blocks, size, low=(0, 0, 0), empty="air"):
    cells = product(range(size[1]), range(size[2]), range(size[0]))
    return [blocks.get((low[0] + x, low[1] + y, low[2] + z), empty) for y, z, x in cells]


def indexed(states):
    places = {state: index for index, state in enumerate(dict.fromkeys(states))}
    return list(places), [places[state] for state in states]


def entry(state):
    name, _, listed = state.rstrip("]").partition("[")
    properties = {"Properties": dict(each.split("=") for each in listed.split(","))} if listed else {}
    return {"Name": name if ":" in name else f"minecraft:{name}", **properties}


def entries_of_26_3(states):
    """A default state is a name alone, which beside compounds is wrapped in one."""
    if not any("[" in state for state in states):
        return [entry(state)["Name"] for state in states]
    return [
        {"id": each["Name"], "properties": each["Properties"]} if "Properties" in each else {"": each["Name"]}
        for each in map(entry, states)
    ]


def longs(indices, bits, padded):
    if padded:
        groups = (indices[at : at + 64 // bits] for at in range(0, len(indices), 64 // bits))
        return Longs(sum(index << n * bits for n, index in enumerate(group)) for group in groups)
    whole = sum(index << n * bits for n, index in enumerate(indices))
    return Longs(whole >> at & 2**64 - 1 for at in range(0, len(indices) * bits, 64))


def nibbles(values):
    return bytes(low | high << 4 for low, high in zip(values[::2], [*values[1::2], 0], strict=False))


def chunk(blocks, version, status="full"):
    """All the blocks lie in one chunk."""
    sections = []
    for x, y, z in sorted({tuple(each // 16 * 16 for each in cell) for cell in blocks}):
        states = in_file_order(blocks, (16, 16, 16), (x, y, z), (0, 0) if version < 1451 else "air")
        if version < 1451:
            ids, metas = zip(*states, strict=True)
            section = {
                "Blocks": bytes(each % 256 for each in ids),
                "Add": nibbles([each // 256 for each in ids]),
                "Data": nibbles(metas),
            }
        else:
            palette, indices = indexed(states)
            data = longs(indices, max(4, (len(palette) - 1).bit_length()), padded=version >= 2529)
            section = {"Palette": list(map(entry, palette)), "BlockStates": data}
            if version >= 5023:
                section["Palette"] = entries_of_26_3(palette)
            if version >= 2844:
                section = {"block_states": {"palette": section["Palette"], "data": data}}
        sections.append({"Y": y // 16, **section})
    if version >= 2844:
        return {"DataVersion": version, "Status": f"minecraft:{status}", "sections": sections}
    return {"DataVersion": version, "Level": {"Status": status, "Sections": sections}}


def lz4_frames(data):
    packed = lz4.block.compress(data[10:], store_size=False)
    frames = [(0x10, data[:10], 10), (0x20, packed, len(data) - 10), (0x10, b"", 0)]
    return b"".join(
        b"LZ4Block" + struct.pack("<BIII", kind, len(body), size, 0) + body for kind, body, size in frames
    )


def write_region(folder, chunks, compression=2):
    """`chunks` has the content of each chunk by its x and z, all in one region."""
    folder.mkdir(parents=True, exist_ok=True)
    region = bytearray(8192)
    for (x, z), content in chunks.items():
        data = content if isinstance(content, bytes) else nbt_bytes(content)
        packed = {1: gzip.compress, 2: zlib.compress, 3: bytes, 4: lz4_frames}[compression % 128](data)
        if compression > 128:
            (folder / f"c.{x}.{z}.mcc").write_bytes(packed)
            packed = b""
        body = struct.pack(">IB", len(packed) + 1, compression) + packed
        body += bytes(-len(body) % 4096)
        struct.pack_into(
            ">I", region, 4 * (x % 32 + z % 32 * 32), len(region) // 4096 << 8 | len(body) // 4096
        )
        region += body
    path = folder / f"r.{x // 32}.{z // 32}.mca"
    path.write_bytes(region)
    return path


def structure(blocks, size, version=3955):
    palette, indices = indexed(list(blocks.values()))
    listed = [{"pos": list(cell), "state": index} for cell, index in zip(blocks, indices, strict=True)]
    return {
        "DataVersion": version,
        "size": list(size),
        "palette": list(map(entry, palette)),
        "blocks": listed,
    }


def schematic(blocks, size):
    ids, metas = zip(*in_file_order(blocks, size, empty=(0, 0)), strict=True)
    return {
        **dict(zip(("Width", "Height", "Length"), size, strict=True)),
        "WEOffsetX": 0,
        "Blocks": bytes(each % 256 for each in ids),
        "AddBlocks": nibbles([each // 256 for each in ids]),
        "Data": bytes(metas),
    }


def schem(blocks, size, version=2):
    palette, indices = indexed(in_file_order(blocks, size))
    data = b"".join(bytes([index] if index < 128 else [index % 128 + 128, index // 128]) for index in indices)
    heading = {"Version": version, **dict(zip(("Width", "Height", "Length"), size, strict=True))}
    numbered = {state: index for index, state in reversed(list(enumerate(palette)))}
    if version == 3:
        return {"Schematic": {**heading, "Blocks": {"Palette": numbered, "Data": data}}}
    return {**heading, "Palette": numbered, "BlockData": data}


def litematic(blocks, size):
    """In two regions, of which the upper reaches backwards from its position."""
    width, height, depth = size
    regions = {}
    for name, bottom, layers, position, reach in (
        ("lower", 0, 1, (5, 5, 5), (width, 1, depth)),
        ("upper", 1, height - 1, (4 + width, 4 + height, 4 + depth), (-width, 1 - height, -depth)),
    ):
        palette, indices = indexed(in_file_order(blocks, (width, layers, depth), (0, bottom, 0)))
        regions[name] = {
            "Position": dict(zip("xyz", position, strict=True)),
            "Size": dict(zip("xyz", reach, strict=True)),
            "BlockStatePalette": list(map(entry, palette)),
            "BlockStates": longs(indices, max(2, (len(palette) - 1).bit_length()), padded=False),
        }
    return {"MinecraftDataVersion": 3955, "Regions": regions}
