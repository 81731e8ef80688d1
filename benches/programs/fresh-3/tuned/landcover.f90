! Unsupervised classification of the pixels of a multispectral image into land
! cover classes by Lloyd's k-means iteration.
module clustering
  implicit none
contains
  subroutine kmeans(x, centre, label, niter, inertia)
    real(8), intent(in) :: x(:,:)
    real(8), intent(inout) :: centre(:,:)
    integer, intent(out) :: label(:)
    integer, intent(in) :: niter
    real(8), intent(out) :: inertia
    real(8) :: total(size(centre,1),size(centre,2)), best(32), which(32)
    real(8), allocatable :: xt(:,:,:)
    integer :: members(size(centre,2)), it, p, c, nd, np, nblk, ib, l
    nd = size(x, 1)
    np = size(x, 2)
    nblk = (np + 31)/32
    allocate (xt(32,nd,nblk))
    !$omp parallel do
    do ib = 1, nblk
      do l = 1, 32
        xt(l,:,ib) = x(:,min(32*(ib-1)+l,np))
      end do
    end do
    do it = 1, niter
      inertia = 0
      total = 0
      members = 0
      !$omp parallel do private(best, which, p, c) reduction(+:inertia, total, members)
      do ib = 1, nblk
        call closest(nd, size(centre, 2), xt(:,:,ib), centre, best, which)
        do l = 1, min(32, np - 32*(ib - 1))
          p = 32*(ib - 1) + l
          c = int(which(l))
          label(p) = c
          inertia = inertia + best(l)
          total(:,c) = total(:,c) + xt(l,:,ib)
          members(c) = members(c) + 1
        end do
      end do
      do c = 1, size(centre, 2)
        if (members(c) > 0) centre(:,c) = total(:,c)/members(c)
      end do
    end do
  end subroutine kmeans

  ! 32 pixels side by side against two centres at a time.
  subroutine closest(nd, nc, x, centre, best, which)
    integer, intent(in) :: nd, nc
    real(8), intent(in) :: x(32,nd), centre(nd,nc)
    real(8), intent(out) :: best(32), which(32)
    real(8) :: d(32), e(32), r1, r2, w, b
    integer :: c, c2, k, l
    best = huge(best)
    which = 0
    do c = 1, nc, 2
      c2 = min(c + 1, nc)
      r1 = c
      r2 = c2
      !$omp simd
      do l = 1, 32
        d(l) = (x(l,1) - centre(1,c))**2
        e(l) = (x(l,1) - centre(1,c2))**2
      end do
      do k = 2, nd
        !$omp simd
        do l = 1, 32
          d(l) = d(l) + (x(l,k) - centre(k,c))**2
          e(l) = e(l) + (x(l,k) - centre(k,c2))**2
        end do
      end do
      !$omp simd private(w, b)
      do l = 1, 32
        w = which(l)
        b = min(d(l), e(l))
        which(l) = merge(merge(r2, r1, e(l) < d(l)), w, b < best(l))
        best(l) = min(best(l), b)
      end do
    end do
  end subroutine closest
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
