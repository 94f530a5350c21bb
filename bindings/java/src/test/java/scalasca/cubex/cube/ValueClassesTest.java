package scalasca.cubex.cube;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.Vector;
import org.junit.jupiter.api.Test;
import scalasca.cubex.cube.datalayout.data.value.CubeComplex;
import scalasca.cubex.cube.datalayout.data.value.CubeDouble;
import scalasca.cubex.cube.datalayout.data.value.CubeHistogram;
import scalasca.cubex.cube.datalayout.data.value.CubeInt8;
import scalasca.cubex.cube.datalayout.data.value.CubeMinDouble;
import scalasca.cubex.cube.datalayout.data.value.CubeTauAtomicMetric;
import scalasca.cubex.cube.datalayout.data.value.CubeUint32;
import scalasca.cubex.cube.datalayout.data.value.CubeUint64;
import scalasca.cubex.cube.datalayout.data.value.CubeUint8;
import scalasca.cubex.cube.datalayout.data.value.Value;
import scalasca.cubex.cube.datalayout.data.value.ValueType;

class ValueClassesTest {
  @Test
  void unsignedValuesAreNeverNegative() {
    assertEquals("200", new CubeUint8((byte) 200).toString());
    assertEquals(4e9, new CubeUint32((int) 4_000_000_000L).getDouble());
    assertEquals(0x1p64, new CubeUint64(-1).copy().getDouble());
    Value count = new CubeUint64(3);
    count.subtractValue(new CubeUint64(5));
    assertEquals("0", count.toString());
  }

  @Test
  void cloneIsNeutralAndCopyIsNot() throws Exception {
    for (ValueType type : java.util.EnumSet.range(ValueType.UINT8, ValueType.COMPLEX)) {
      Value value = Value.getValue(type);
      value.setValue("7");
      Value sum = value.clone();
      assertEquals(0, sum.getDouble());
      sum.addValue(value);
      assertEquals(7, sum.getDouble());
      assertEquals(sum.toString(), value.copy().toString());
      assertEquals(type, ValueType.getValueType(value.getName()));
    }
  }

  @Test
  void typesDoNotMix() {
    assertThrows(ClassCastException.class, () -> new CubeInt8().addValue(new CubeUint8()));
    assertThrows(ClassCastException.class, () -> new CubeMinDouble().addValue(new CubeDouble()));
  }

  @Test
  void compositesPrintTheirFields() throws Exception {
    assertEquals("(2, 2.0, 6.0):4.0, 2.0", new CubeTauAtomicMetric(2, 2, 6, 8, 40).toString());
    assertEquals("3.0 + i4.0", new CubeComplex(3, 4).toString());
    Value histogram = new CubeHistogram();
    histogram.setValueParameters(ValueType.getValueParameters("histogram(2)"));
    histogram.addValue(
        new CubeHistogram(new Vector<>(Arrays.asList(new CubeDouble(1), new CubeDouble(2)))));
    assertEquals("(1.0 2.0 ) 3.0", histogram + " " + histogram.getDouble());
  }
}
