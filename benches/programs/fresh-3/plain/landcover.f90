! Unsupervised classification of the pixels of a multispectral image into land
! cover classes by Lloyd's k-means iteration.
module clustering
  implicit none
contains
  pure function dist2(a, b) result(d)
    real(8), intent(in) :: a(:), b(:)
    real(8) :: d
    d = sum((a - b)**2)
  end function dist2

  subroutine kmeans(x, centre, label, niter, inertia)
    real(8), intent(in) :: x(:,:)
    real(8), intent(inout) :: centre(:,:)
    integer, intent(out) :: label(:)
    integer, intent(in) :: niter
    real(8), intent(out) :: inertia
    real(8) :: total(size(centre,1),size(centre,2)), d, best
    integer :: members(size(centre,2)), it, p, c
    do it = 1, niter
      inertia = 0
      do p = 1, size(x, 2)
        best = huge(best)
        do c = 1, size(centre, 2)
          d = dist2(x(:,p), centre(:,c))
          if (d < best) then
            best = d
            label(p) = c
          end if
        end do
        inertia = inertia + best
      end do
      total = 0
      members = 0
      do p = 1, size(x, 2)
        total(:,label(p)) = total(:,label(p)) + x(:,p)
        members(label(p)) = members(label(p)) + 1
      end do
      do c = 1, size(centre, 2)
        if (members(c) > 0) centre(:,c) = total(:,c)/members(c)
      end do
    end do
  end subroutine kmeans
end module clustering

program landcover
  use clustering
  implicit none
  integer, parameter :: nband = 11, npixel = 61000, nclass = 45
  real(8), allocatable :: x(:,:), centre(:,:)
  integer, allocatable :: label(:)
  real(8) :: inertia, chk
  integer :: p, k, c
  allocate (x(nband,npixel), centre(nband,nclass), label(npixel))
  do p = 1, npixel
    c = mod(p/13 + p/700, 59)
    do k = 1, nband
      x(k,p) = 0.1d0*mod(c*k + c*c, 17) + sqrt(1d0 + mod(mod(p, 4093)*(p/61 + 37*k*k), 1009))/25
    end do
  end do
  do c = 1, nclass
    centre(:,c) = x(:,1301*c)
  end do
  call kmeans(x, centre, label, 40, inertia)
  chk = 0
  do p = 1, npixel
    chk = chk + label(p)*(1 + mod(p, 7))
  end do
  print '(ES20.12)', inertia, sum(centre**2), chk
end program landcover
