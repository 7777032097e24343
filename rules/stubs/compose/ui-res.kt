package androidx.compose.ui.res

import androidx.compose.runtime.Composable
import androidx.compose.ui.graphics.ImageBitmap
import androidx.compose.ui.graphics.painter.Painter
import androidx.compose.ui.graphics.vector.ImageVector
import androidx.compose.ui.unit.Dp

@Composable fun booleanResource(id: Int): Boolean
@Composable fun colorResource(id: Int): androidx.compose.ui.graphics.Color
@Composable fun dimensionResource(id: Int): Dp
@Composable fun integerResource(id: Int): Int
@Composable fun painterResource(id: Int): Painter
@Composable fun pluralStringResource(id: Int, count: Int): String
@Composable fun pluralStringResource(id: Int, count: Int, vararg formatArgs: Any): String
@Composable fun stringArrayResource(id: Int): Array<String>
@Composable fun stringResource(id: Int): String
@Composable fun stringResource(id: Int, vararg formatArgs: Any): String
@Composable fun ImageBitmap.Companion.imageResource(id: Int): ImageBitmap
@Composable fun ImageVector.Companion.vectorResource(id: Int): ImageVector
