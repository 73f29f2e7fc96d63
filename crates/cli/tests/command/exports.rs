//! Notes as hospital systems export them.
