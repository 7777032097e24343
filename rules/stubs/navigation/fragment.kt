package androidx.navigation.fragment

import androidx.fragment.app.Fragment
import androidx.navigation.NavController

fun Fragment.findNavController(): NavController

open class NavHostFragment : Fragment {
    val navController: NavController
}
