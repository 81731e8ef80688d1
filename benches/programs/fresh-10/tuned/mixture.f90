! Fuzzy c-means clustering of multichannel observations: memberships and centres updated in turn.
! Tuned: the passes fused over blocks of observations, distances in SIMD, partial centres reduced over threads.
program mixture
  implicit none
  integer, parameter :: nobs = 60000, nvar = 14, nclus = 18, niter = 60
  double precision, allocatable :: x(:,:), u(:,:), centre(:,:)
  double precision :: objective
  integer :: i, v, k, iter
  allocate (x(nobs,nvar), u(nobs,nclus), centre(nvar,nclus))
  do v = 1, nvar
    do i = 1, nobs
      x(i,v) = 4*sin(1.7d0*v*(1 + mod(i, nclus)) + v) + mod(i*(2*v + 11) + i/7, 97)/97.0d0
    end do
  end do
  do k = 1, nclus
    centre(:,k) = 0.7d0*x(k,:) + 0.1d0
  end do
  do iter = 1, niter
    call update(x, centre, u, objective)
  end do
  print '(ES20.12)', objective, sum(centre**2), sum(u**2)/nobs
contains
  subroutine update(x, c, u, obj)
    double precision, intent(in) :: x(nobs,nvar)
    double precision, intent(inout) :: c(nvar,nclus)
    double precision, intent(out) :: u(nobs,nclus), obj
    integer, parameter :: nb = 160, nl = 8
    double precision :: total(nb), w(nb), part(nl,0:nvar,nclus), s(nl), d2
    integer :: i0, i, k, v, l
    obj = 0
    part = 0
    !$omp parallel do private(total, w, s, d2) reduction(+:obj, part)
    do i0 = 0, nobs - 1, nb
      total = 0
      do k = 1, nclus
        do i = 1, nb
          d2 = 0
          do v = 1, nvar
            d2 = d2 + (x(i0+i,v) - c(v,k))**2
          end do
          u(i0+i,k) = 1/(d2 + 1d-6)
          total(i) = total(i) + u(i0+i,k)
        end do
      end do
      total = 1/total
      obj = obj + sum(total)
      do k = 1, nclus
        u(i0+1:i0+nb,k) = u(i0+1:i0+nb,k)*total
        w = u(i0+1:i0+nb,k)**2
        do i = 0, nb - 1, nl
          part(:,0,k) = part(:,0,k) + w(i+1:i+nl)
        end do
        do v = 1, nvar
          s = 0
          do i = 0, nb - 1, nl
            !$omp simd
            do l = 1, nl
              s(l) = s(l) + w(i+l)*x(i0+i+l,v)
            end do
          end do
          part(:,v,k) = part(:,v,k) + s
        end do
      end do
    end do
    do k = 1, nclus
      c(:,k) = sum(part(:,1:,k), 1)/sum(part(:,0,k))
    end do
  end subroutine update
end program mixture
