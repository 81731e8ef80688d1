! Filtered back-projection of a fan-beam CT scan of a few discs, taken with a flat detector.
! Tuned: views filtered in parallel with interchanged loops; the back-projection is tiled over
! image rows, which run in parallel, and vectorized along them.
module scanner
  implicit none
  real(kind=8), parameter :: pi = acos(-1.d0)
  type :: scan_t
     integer :: nview, nhalf
     real(kind=8) :: radius, pitch
     real(kind=8), allocatable :: raw(:,:), filtered(:,:)
  end type scan_t
contains

  subroutine acquire(sc)
    type(scan_t), intent(inout) :: sc
    real(kind=8), parameter :: cx(4) = [0.d0, 0.3d0, -0.35d0, 0.1d0], cy(4) = [0.d0, 0.2d0, 0.1d0, -0.5d0]
    real(kind=8), parameter :: rad(4) = [0.9d0, 0.2d0, 0.25d0, 0.08d0], dens(4) = [1.d0, 0.5d0, -0.3d0, 1.5d0]
    real(kind=8) :: c, s, u, miss
    integer :: iv, k, m
    allocate(sc%raw(-sc%nhalf:sc%nhalf,sc%nview), sc%filtered(-sc%nhalf:sc%nhalf,sc%nview))
    !$omp parallel do private(c, s, u, miss)
    do iv = 1, sc%nview
       c = cos(2*pi*iv/sc%nview)
       s = sin(2*pi*iv/sc%nview)
       do k = -sc%nhalf, sc%nhalf
          u = k*sc%pitch
          sc%raw(k,iv) = 0
          do m = 1, 4
             miss = (sc%radius*(cx(m)*c + cy(m)*s) - u*(sc%radius + cx(m)*s - cy(m)*c))**2/(sc%radius**2 + u*u)
             if (miss < rad(m)**2) sc%raw(k,iv) = sc%raw(k,iv) + 2*dens(m)*sqrt(rad(m)**2 - miss)
          end do
       end do
    end do
  end subroutine acquire

  subroutine ramp_filter(sc)
    type(scan_t), intent(inout) :: sc
    real(kind=8) :: ramp(-2*sc%nhalf:2*sc%nhalf), line(-sc%nhalf:sc%nhalf)
    real(kind=8) :: acc(-sc%nhalf:sc%nhalf)
    integer :: iv, k, m, nh
    nh = sc%nhalf
    do k = -2*nh, 2*nh
       ramp(k) = 1/(pi**2*sc%pitch*(1 - 4.d0*k*k))
    end do
    !$omp parallel do private(line, acc)
    do iv = 1, sc%nview
       do k = -nh, nh
          line(k) = sc%raw(k,iv)*sc%radius/sqrt(sc%radius**2 + (k*sc%pitch)**2)
       end do
       acc = 0
       do m = -nh, nh - 3, 4
          !$omp simd
          do k = -nh, nh
             acc(k) = acc(k) + ramp(k-m)*line(m) + ramp(k-m-1)*line(m+1) &
                    + ramp(k-m-2)*line(m+2) + ramp(k-m-3)*line(m+3)
          end do
       end do
       do m = nh + 1 - mod(2*nh + 1, 4), nh
          acc = acc + ramp(-nh-m:nh-m)*line(m)
       end do
       sc%filtered(:,iv) = acc
    end do
  end subroutine ramp_filter

  subroutine backproject(sc, n, image)
    type(scan_t), intent(in) :: sc
    integer, intent(in) :: n
    real(kind=8), intent(out) :: image(n,n)
    real(kind=8) :: c(sc%nview), s(sc%nview), x(n)
    integer :: iv, i, j, j0
    do iv = 1, sc%nview
       c(iv) = cos(2*pi*iv/sc%nview)
       s(iv) = sin(2*pi*iv/sc%nview)
    end do
    x = [((2*i - n - 1.d0)/n, i = 1, n)]
    !$omp parallel do schedule(dynamic)
    do j0 = 1, n, 8
       image(:,j0:min(j0 + 7, n)) = 0
       do iv = 1, sc%nview
          do j = j0, min(j0 + 7, n)
             call add_view(n, sc%nhalf, sc%radius, sc%pitch, c(iv), s(iv), x, x(j), sc%filtered(:,iv), image(:,j))
          end do
       end do
    end do
    image = image*2*pi/sc%nview
  end subroutine backproject

  ! Rays that miss the detector get weight zero and a clamped index.
  subroutine add_view(n, nh, radius, pitch, c, s, x, y, view, row)
    integer, value :: n, nh
    real(kind=8), value :: radius, pitch, c, s, y
    real(kind=8), intent(in) :: x(n), view(-nh:nh)
    real(kind=8), intent(inout) :: row(n)
    real(kind=8) :: mag, u, weight(n), frac(n)
    integer :: i, k, bin(n)
    !$omp simd private(mag, u, k)
    do i = 1, n
       mag = radius/(radius + x(i)*s - y*c)
       u = mag*(x(i)*c + y*s)/pitch
       k = int(u)
       k = k - merge(1, 0, u < k)
       frac(i) = u - k
       bin(i) = min(max(k, -nh), nh - 1)
       weight(i) = mag**2*merge(1, 0, bin(i) == k)
    end do
    !$omp simd
    do i = 1, n
       row(i) = row(i) + weight(i)*((1 - frac(i))*view(bin(i)) + frac(i)*view(bin(i)+1))
    end do
  end subroutine add_view

end module scanner

program fanbeam
  use scanner
  implicit none
  integer, parameter :: npix = 600
  type(scan_t) :: sc
  real(kind=8), allocatable :: image(:,:)
  sc%nview = 720
  sc%nhalf = 350
  sc%radius = 3.2d0
  sc%pitch = 1.15d0/sc%nhalf
  allocate(image(npix,npix))
  call acquire(sc)
  call ramp_filter(sc)
  call backproject(sc, npix, image)
  print '(es20.12)', sum(abs(image)), sum(image**2), sum(image(1:npix/2,1:npix/3)**2)
end program fanbeam
