! Electromagnetic ringing of a metal cavity loaded with a dielectric block:
! Maxwell's equations by Yee's finite differences in the time domain, in 3-D.
module yee
  implicit none
  type fields
    integer :: nx, ny, nz
    real(8), allocatable, dimension(:,:,:) :: ex, ey, ez, hx, hy, hz, ce
  end type fields
  real(8), parameter :: ch = 0.55d0
contains
  subroutine create(f, nx, ny, nz)
    type(fields), intent(out) :: f
    integer, intent(in) :: nx, ny, nz
    integer :: i, j, k
    f%nx = nx
    f%ny = ny
    f%nz = nz
    allocate (f%ex(0:nx,0:ny,0:nz), source=0d0)
    allocate (f%ey, f%ez, f%hx, f%hy, f%hz, f%ce, source=f%ex)
    do k = 1, nz - 1
      do j = 1, ny - 1
        do i = 1, nx - 1
          f%ce(i,j,k) = ch
          if (abs(i - 30) < 14 .and. abs(j - 25) < 9 .and. k < 40) f%ce(i,j,k) = ch/4.2d0
          f%ez(i,j,k) = 1/(1 + 0.02d0*((i - 50)**2 + (j - 18)**2 + (k - 45)**2))
        end do
      end do
    end do
  end subroutine create

  ! H and then E on one plane, a few rows at a time. The rows are run together:
  ! on the walls ce is zero, and the H beyond the last cell is masked.
  subroutine plane(nx, ny, nz, k, doh, doe, ex, ey, ez, hx, hy, hz, ce, cm)
    integer, value :: nx, ny, nz, k
    logical, value :: doh, doe
    real(8), intent(inout), dimension(0:(nx+1)*(ny+1)-1,0:nz) :: ex, ey, ez, hx, hy, hz
    real(8), intent(in) :: ce(0:(nx+1)*(ny+1)-1,0:nz), cm(0:*)
    integer :: m, m0, m1, ld
    ld = nx + 1
    do m0 = 0, ld*ny - 1, 4*ld
      m1 = min(m0 + 4*ld, ld*ny) - 1
      !$omp simd
      do m = m0, merge(m1, -1, doh)
        hx(m,k) = hx(m,k) - cm(m-m0)*(ez(m+ld,k) - ez(m,k) - ey(m,k+1) + ey(m,k))
        hy(m,k) = hy(m,k) - cm(m-m0)*(ex(m,k+1) - ex(m,k) - ez(m+1,k) + ez(m,k))
        hz(m,k) = hz(m,k) - cm(m-m0)*(ey(m+1,k) - ey(m,k) - ex(m+ld,k) + ex(m,k))
      end do
      if (k == 0 .or. .not. doe) cycle
      !$omp simd
      do m = max(m0, ld), m1
        ex(m,k) = ex(m,k) + ce(m,k)*(hz(m,k) - hz(m-ld,k) - hy(m,k) + hy(m,k-1))
        ey(m,k) = ey(m,k) + ce(m,k)*(hx(m,k) - hx(m,k-1) - hz(m,k) + hz(m-1,k))
        ez(m,k) = ez(m,k) + ce(m,k)*(hy(m,k) - hy(m-1,k) - hx(m,k) + hx(m-ld,k))
      end do
    end do
  end subroutine plane

  ! Time skewing over planes: every slab does what it can of nb steps on its own,
  ! and the wedges between slabs are filled in afterwards.
  subroutine march(f, nstep)
    !$ use omp_lib
    type(fields), intent(inout) :: f
    integer, intent(in) :: nstep
    integer, parameter :: nb = 3
    real(8) :: cm(0:f%nx,4)
    integer :: n0, np, p, m, lo, hi, ks, k, s
    cm = ch
    cm(f%nx,:) = 0
    np = 1
    !$ np = max(1, min(omp_get_max_threads(), f%nz/(2*nb + 2)))
    !$omp parallel private(m, lo, hi, k)
    do n0 = 0, nstep - 1, nb
      m = min(nb, nstep - n0)
      !$omp do
      do p = 1, np
        lo = (p - 1)*f%nz/np
        hi = p*f%nz/np - 1
        do ks = lo, hi + m - 1
          do s = 0, m - 1
            k = ks - s
            if (k < lo + merge(s, 0, p > 1) .or. k > hi - merge(s, 0, p < np)) cycle
            call plane(f%nx, f%ny, f%nz, k, .true., p == 1 .or. k > lo + s, f%ex, f%ey, f%ez, f%hx, f%hy, f%hz, f%ce, cm)
          end do
        end do
      end do
      !$omp do
      do p = 1, np - 1
        lo = p*f%nz/np
        do s = 0, m - 1
          do k = lo - s, lo + s
            call plane(f%nx, f%ny, f%nz, k, k < lo + s, .true., f%ex, f%ey, f%ez, f%hx, f%hy, f%hz, f%ce, cm)
          end do
        end do
      end do
    end do
    !$omp end parallel
  end subroutine march
end module yee

program cavity
  use yee
  implicit none
  type(fields) :: f
  call create(f, 69, 45, 90)
  call march(f, 240)
  print '(ES20.12)', sum(f%ex**2 + 2*f%ey**2 + 3*f%ez**2), sum(f%hx**2 + 2*f%hy**2 + 3*f%hz**2), &
    sum(abs(f%ez(:,:,20)))
end program cavity
