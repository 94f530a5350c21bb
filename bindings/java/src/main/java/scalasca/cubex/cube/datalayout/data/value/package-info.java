/** Values with all their fields, as {@code get_sev_adv} returns them. */
package scalasca.cubex.cube.datalayout.data.value;
