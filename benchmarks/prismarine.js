// Plays the courses of prismarine.py, read from standard input, on prismarine-physics.
const { Physics, PlayerState } = require('prismarine-physics')
const { Vec3 } = require('vec3')
const data = require('minecraft-data')('1.11.2')
const Block = require('prismarine-block')('1.11.2')

function play (course) {
  const world = {
    getBlock (point) {
      const cell = point.floored()
      const [number, shapes] = course.blocks[`${cell.x},${cell.y},${cell.z}`] || [0, []]
      const block = new Block(number >> 4, 0, number & 15)
      block.position = cell
      block.shapes = shapes // prismarine-block ignores the data value in 1.11.2's shapes
      return block
    }
  }
  const physics = Physics(data, world)
  const entity = { position: new Vec3(...course.start), velocity: new Vec3(0, 0, 0), onGround: false, effects: {} }
  const bot = { entity, version: '1.11.2', jumpTicks: 0, jumpQueued: false, inventory: { slots: [] } }
  return course.inputs.map(([yaw, jump, sneak]) => {
    entity.yaw = Math.PI - yaw * Math.PI / 180
    entity.pitch = 0
    const keys = { forward: true, back: false, left: false, right: false, sprint: false, jump, sneak }
    physics.simulatePlayer(new PlayerState(bot, keys), world).apply(bot)
    return [entity.position.x, entity.position.y, entity.position.z]
  })
}

console.log(JSON.stringify(JSON.parse(require('fs').readFileSync(0)).map(play)))
