/** The exceptions of the reader. */
package scalasca.cubex.cube.errors;
