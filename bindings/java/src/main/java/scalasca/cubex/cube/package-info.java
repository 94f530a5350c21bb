/** Reads Cube performance reports. Start at {@link scalasca.cubex.cube.Cube}. */
package scalasca.cubex.cube;
